#include "tests/support/Suites.h"

int main(int argc, char** argv)
{
    return rangeloom::test::runSuites(argc, argv);
}
