import re
import shutil

from tests.package.support import ROOT, ProjectTest, manual, run


class Fetched(ProjectTest):
    def repository(self):
        """Of the working tree as it is now."""
        folder = self.outside / "repository"
        shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "*-results"))
        run("git", "init", "-q", "-b", "main", cwd=folder)
        run("git", "add", ".", cwd=folder)
        author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        run("git", *author, "commit", "-qm", "All", cwd=folder)
        return folder

    def test_the_manuals_project_builds_the_solvers_alone(self):
        lists = re.sub(r"find_package.*\n", lambda _: manual("cmake", 1), manual("cmake"))
        # The checks must outlive the host's flags.
        lists += """add_executable(nan nan.cpp)
            target_link_libraries(nan turnbuckle::solvers)"""
        source = """#include <cstdlib>
            #include <turnbuckle/solvers/solver.hpp>
            int main() {
              turnbuckle::CooMatrix<double> matrix(1, 1);
              matrix.add(0, 0, std::atof("nan"));
              turnbuckle::Solver<double> solver;
              return solver.factor(matrix).status != turnbuckle::Status::not_finite;
            }"""
        folder = self.project(
            {"CMakeLists.txt": lists, "host.cpp": manual("cpp"), "nan.cpp": source}
        )
        absent = ("CLI11", "Spectra", "nlohmann_json", "pugixml", "GTest", "CUDAToolkit")
        build = self.build(
            folder,
            f"-DTURNBUCKLE_URL={self.repository().as_uri()}",
            "-DCMAKE_CXX_FLAGS=-ffast-math",
            "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
            *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in absent),
            CCACHE_BASEDIR=folder,
        )
        run(build / "host")
        run(build / "nan")
        made = {file.name for file in build.rglob("libturnbuckle_*")}
        self.assertEqual(
            made, {f"libturnbuckle_{name}.a" for name in ("core", "formats", "solvers")}
        )
        self.assertRegex(run("ninja", "-C", build, "-t", "commands"), r"-O3 .*/solver\.cpp")

    def test_a_missing_library_comes_with_its_remedy(self):
        options = ("-S", ROOT, "-DTURNBUCKLE_CUDA=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_Spectra=ON")
        said = self.configure(self.project({}), *options, fails=True)
        self.assertIn("apt-get install libspectra-dev", " ".join(said.split()))
