/* The paper's loop: fill a triangle of a matrix again and again. CELL says in which order. */
static volatile double matrix[SIDE][SIDE];

int main(void) {
    for (;;)
        for (int i = 0; i < SIDE; i++)
            for (int j = i; j < SIDE; j++)
                CELL = 1.0;
}
