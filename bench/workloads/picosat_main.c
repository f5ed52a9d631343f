/* Solves the DIMACS problem on standard input. */
#include "picosat.h"

int main(void) {
    PicoSAT *solver = picosat_init();
    if (scanf("p cnf %*d %*d") != 0)
        return 1;
    for (int literal; scanf("%d", &literal) == 1;)
        picosat_add(solver, literal);
    int answer = picosat_sat(solver, -1);
    printf("%d %llu\n", answer, picosat_propagations(solver));
    picosat_reset(solver);
}
