#pragma once

#include <rill/runtime/environment.hpp>

namespace rill::detail {

RILL_BODY std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

RILL_BODY const log_topics& logging() {
    static const log_topics topics = [] {
        const std::string list = environment("RILL_LOG");
        log_topics asked;
        for (const std::string& topic : parts_between(list.empty() ? list : list + ',', ',')) {
            if (topic != "source" && topic != "time" && topic != "trace")
                refuse("RILL_LOG is '", list, "', but it takes source, time and trace, with commas between");
            (topic == "source" ? asked.source : topic == "time" ? asked.time : asked.trace) = true;
        }
        return asked;
    }();
    return topics;
}

RILL_BODY bool throws_at_once() {
    static const bool asked = [] {
        const std::string value = environment("RILL_CHECK");
        if (!value.empty() && value != "0" && value != "1") refuse("RILL_CHECK is '", value, "', but it takes 0 or 1");
        return value == "1";
    }();
    return asked;
}

} // namespace rill::detail
