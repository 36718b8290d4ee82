#include "apps/command_line.hpp"

int main(int count, char** words) { return turnbuckle::app::run_command_line(count, words); }
