/* Decompose one random matrix after another with LAPACK's dgesdd. */
#include <stdlib.h>

#define WORK (8 * SIDE * SIDE)

void dgesdd_(const char *job, const int *rows, const int *columns, double *a, const int *lda, double *s, double *u,
             const int *ldu, double *vt, const int *ldvt, double *work, const int *lwork, int *iwork, int *info,
             size_t job_length);

static double a[SIDE * SIDE], s[SIDE], u[SIDE * SIDE], vt[SIDE * SIDE], work[WORK];
static int iwork[8 * SIDE];

int main(void) {
    const int side = SIDE, size = WORK;
    int info = 0;
    while (info == 0) {
        for (int i = 0; i < SIDE * SIDE; i++)
            a[i] = drand48();
        dgesdd_("A", &side, &side, a, &side, s, u, &side, vt, &side, work, &size, iwork, &info, 1);
    }
    return 1;
}
