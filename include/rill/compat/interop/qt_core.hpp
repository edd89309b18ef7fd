// Qt's points as the elements of device ranges.
#pragma once

#include <rill/compat/types/names.hpp>

#include <QPoint>
#include <QPointF>
#include <QVector>

static_assert(std::same_as<qreal, double>, "rill: this build of Qt has other reals than double");

BOOST_COMPUTE_TYPE_NAME(QPoint, int2)
BOOST_COMPUTE_TYPE_NAME(QPointF, double2)
