"""Builds and runs a program on the package that `conan create` has made."""

from conan import ConanFile
from conan.tools.cmake import CMake, CMakeToolchain


class Consumer(ConanFile):
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeDeps"

    def requirements(self):
        self.requires(self.tested_reference_str)

    def layout(self):
        self.folders.source = "../consumer"
        self.folders.build = self.folders.generators = "../../../build/conan"

    def generate(self):
        toolchain = CMakeToolchain(self)
        toolchain.user_presets_path = False
        toolchain.generate()

    def build(self):
        cmake = CMake(self)
        cmake.configure(variables={"METHOD": "find_package"})
        cmake.build(target="consumer")

    def test(self):
        self.run(f"{self.build_folder}/consumer", env="conanrun")
