"""Rill's recipe for Conan 2: run `conan create . -s compiler.cppstd=20` in a checkout."""

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy


class Rill(ConanFile):  # type: ignore[misc]
    name = "rill"
    version = "0.1.0"
    description = "STL-style algorithms for any OpenCL device"
    license = "BSL-1.0"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeDeps", "CMakeToolchain"
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*"
    test_package_folder = "test/package/conan"

    def requirements(self) -> None:
        self.requires("boost/[>=1.74]", transitive_headers=True, options={"header_only": True})
        if self.settings.os != "Macos":  # type: ignore[attr-defined]
            self.requires("opencl-icd-loader/[>=2022]", transitive_headers=True, transitive_libs=True)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def package_id(self) -> None:
        self.info.clear()

    def build(self) -> None:
        CMake(self).configure(variables={"BUILD_TESTING": "OFF"})

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, f"{self.package_folder}/licenses")

    def package_info(self) -> None:
        """Users get the CMake package that Rill installs, with all of its targets."""
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/rill"]
        self.cpp_info.bindirs = self.cpp_info.libdirs = []
