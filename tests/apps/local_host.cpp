// The command within a host that takes its locale from the environment, in C and in C++.
#include <cstdio>
#include <locale>

#include "apps/command_line.hpp"

int main(int count, char** words) {
  std::locale::global(std::locale(""));
  if (std::use_facet<std::numpunct<char>>(std::locale()).decimal_point() != ',') {
    std::fputs("The environment names no locale with a decimal comma.\n", stderr);
    return 3;
  }
  return turnbuckle::app::run_command_line(count, words);
}
