import re
import shlex
from collections import Counter

from tests.package.support import BUILD, ROOT, ProjectTest, manual, run

HEAD = "cmake_minimum_required(VERSION 3.25)\n"
KINDS = ("-Dturnbuckle_SHARED_LIBS=OFF", "-Dturnbuckle_SHARED_LIBS=ON")
PENDULUM = ROOT / "examples/scenes/four_bars_40.json"


def symbols(file, *options):
    """The kind and the name of each that the file defines."""
    lines = run("nm", "-C", "--defined-only", *options, file).splitlines()
    return [tuple(line.split(" ", 2)[1:]) for line in lines if re.match(r"[0-9a-f]{8,} ", line)]


class Installed(ProjectTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.outside / "first")
        cls.prefix = (cls.outside / "first").rename(cls.outside / "moved")
        cls.lib = next(cls.prefix.rglob("libturnbuckle_core.a")).parent
        cls.shared = [file for file in cls.lib.glob("*.so") if "cuda" not in file.name]

    def configure(self, folder, *options, **keywords):
        return super().configure(folder, f"-DCMAKE_PREFIX_PATH={self.prefix}", *options, **keywords)

    def test_the_manuals_project_links_the_solvers_alone(self):
        for kind in KINDS:
            files = {"CMakeLists.txt": manual("cmake"), "host.cpp": manual("cpp")}
            build = self.build(self.project(files), kind)
            run(build / "host")
            loaded = run("ldd", build / "host")
            self.assertEqual("libturnbuckle_solvers" in loaded, kind.endswith("ON"))
            used = loaded + run("ninja", "-C", build, "-t", "commands")
            self.assertNotRegex(used, "multibody|collision|pugixml|cuda|-fopenmp|-march|openblas")

    def test_the_examples_run(self):
        lists = (
            HEAD
            + f"""project(host CXX)
            find_package(turnbuckle REQUIRED)
            add_executable(pendulum "{ROOT}/examples/pendulum.cpp")
            target_link_libraries(pendulum turnbuckle::multibody)
            add_executable(scene scene.cpp)
            target_link_libraries(scene turnbuckle::scene)"""
        )
        source = """#include <turnbuckle/scene/run.hpp>
            int main(int, char** words) {
              turnbuckle::Scene scene = turnbuckle::read_scene(words[1]);
              scene.time.end = 10 * scene.time.step;
              if (turnbuckle::run_scene(scene).steps != 10) return 1;
              try { turnbuckle::read_scene("nowhere"); }
              catch (const turnbuckle::Error&) { return 0; }
              return 2;
            }"""
        folder = self.project({"CMakeLists.txt": lists, "scene.cpp": source})
        for kind in KINDS:
            build = self.build(folder, kind)
            self.assertIn("0.986, -0.165", run(build / "pendulum"))
            run(build / "scene", PENDULUM)

    def test_a_project_in_c_alone(self):
        lists = (
            HEAD
            + f"""project(host C)
            find_package(turnbuckle REQUIRED COMPONENTS c)
            add_executable(excavator "{ROOT}/examples/c/excavator.c")
            target_link_libraries(excavator turnbuckle::c -lm)
            add_executable(m "{ROOT}/examples/klu/with_turnbuckle.c")
            target_link_libraries(m turnbuckle::c_solvers -lm)"""
        )
        folder = self.project({"CMakeLists.txt": lists})
        for kind in KINDS:
            build = self.build(folder, kind)
            run(build / "m")
            run(build / "excavator", ROOT / "examples/scenes/excavator.json")

    def test_a_project_in_fortran_alone(self):
        (example,) = (ROOT / "examples/fortran").glob("*.f90")
        lists = (
            HEAD
            + f"""project(host Fortran)
            find_package(turnbuckle REQUIRED COMPONENTS fortran)
            add_executable(host "{example}")
            target_link_libraries(host turnbuckle::fortran)"""
        )
        folder = self.project({"CMakeLists.txt": lists})
        for kind in KINDS:
            run(self.build(folder, kind) / "host")

    def test_a_host_with_its_own_lapack_and_openmp(self):
        lists = (
            HEAD
            + f"""project(host CXX)
            find_package(turnbuckle REQUIRED)
            find_package(OpenMP REQUIRED)
            find_package(LAPACK REQUIRED)
            add_executable(host "{ROOT}/tests/package/beside_lapack.cpp")
            target_link_libraries(host turnbuckle::solvers OpenMP::OpenMP_CXX LAPACK::LAPACK)"""
        )
        folder = self.project({"CMakeLists.txt": lists})
        for kind in KINDS:
            self.assertEqual(run(self.build(folder, kind) / "host"), "")

    def test_a_missing_module_is_named(self):
        lists = HEAD + "project(host C)\nfind_package(turnbuckle REQUIRED COMPONENTS solver)"
        said = self.configure(self.project({"CMakeLists.txt": lists}), fails=True)
        self.assertRegex(" ".join(said.split()), "no module solver. These are installed: core, ")

    def test_pkg_config(self):
        folder = self.project({"host.cpp": manual("cpp")})
        # The shell splits pkg-config's answer at every space.
        (folder / "prefix").symlink_to(self.prefix)
        lib = "prefix" / self.lib.relative_to(self.prefix)
        run("sh", "-c", manual("sh"), cwd=folder, PKG_CONFIG_PATH=lib / "pkgconfig")
        run("./host", cwd=folder, LD_LIBRARY_PATH=lib)

        asked = ("pkg-config", "--static", "--cflags", "--libs", "turnbuckle")
        flags = shlex.split(run(*asked, cwd=folder, PKG_CONFIG_PATH=lib / "pkgconfig"))
        flags = [re.sub(r"^-l(turnbuckle.*)", r"-l:lib\1.a", flag) for flag in flags]
        run("cc", ROOT / "examples/c/excavator.c", *flags, "-o", "static", cwd=folder)
        self.assertNotIn("turnbuckle", run("ldd", "./static", cwd=folder))

    def test_each_header_stands_alone(self):
        include = self.prefix / "include"
        headers = sorted((include / "turnbuckle").rglob("*.h*"))
        self.assertEqual(len(headers), len(list((ROOT / "include").rglob("*.h*"))))
        plain = [header for header in headers if header.name != "eigen.hpp"]
        run("c++", "-std=c++20", "-fsyntax-only", "-I", include, *plain)

    def test_only_public_symbols_are_exported(self):
        declared = " ".join(file.read_text() for file in (ROOT / "include").rglob("*.h*"))
        words = set(re.findall(r"\w+", declared))
        self.assertGreaterEqual(len(self.shared), 11)
        for library in self.shared:
            for _, name in symbols(library, "-D"):
                own = re.sub(r"\[abi:\w+\]|<[^()]*?>+(?=::|\()|\(.*", "", name).split()[-1]
                self.assertRegex(name, r"^tb_|turnbuckle::", library.name)
                self.assertNotRegex(own, r"Workspace|Session|detail::(?!Stamp)", library.name)
                self.assertLessEqual(set(re.findall(r"\w+", own)), words, name)

    def test_every_public_function_is_exported(self):
        for library in self.shared:
            exported = {name for _, name in symbols(library, "-D")}
            for kind, name in symbols(library.with_suffix(".a")):
                is_public = re.match(
                    r"tb_|turnbuckle::(?!detail|c::|.*(Workspace|Session)::)", name
                )
                if kind == "T" and is_public:
                    self.assertIn(name, exported)

    def test_no_state_is_copied_between_shared_libraries(self):
        counts = Counter(
            name
            for library in self.shared
            for kind, name in set(symbols(library))
            if kind in "bB" and "turnbuckle" in name and "guard variable" not in name
        )
        # These hold the same value in each copy.
        harmless = "cpu_memory|cuda_memory|cuda_entry|::unused|::table"
        copied = [name for name, count in counts.items() if count > 1]
        self.assertEqual([name for name in copied if not re.search(harmless, name)], [])

    def test_the_debian_package(self):
        folder = self.project({})
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        (package,) = folder.glob("turnbuckle_*.deb")
        self.assertRegex(run("dpkg-deb", "-f", package, "Depends"), "libfmt.*libgomp.*libpugixml")
        run("dpkg-deb", "-x", package, folder / "root")
        command = folder / "root/usr/bin/turnbuckle"
        self.assertIn("702", run(command, "solve", ROOT / "examples/matrices/tangent702.mtx"))
        host = self.project({"CMakeLists.txt": manual("cmake"), "host.cpp": manual("cpp")})
        found = next(folder.glob("root/**/turnbuckle-config.cmake")).parent
        run(self.build(host, f"-Dturnbuckle_DIR={found}", KINDS[1]) / "host")
