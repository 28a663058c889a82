#include "linear/reference.h"

#include <math.h>
#include <stdlib.h>

static double *new_matrix(size_t size, double diagonal)
{
    double *matrix = calloc(size * size + 1, sizeof *matrix);
    if (!matrix) abort();
    for (size_t i = 0; i < size; i++)
        matrix[i * size + i] = diagonal;
    return matrix;
}

double *dense_product(uint32_t size, const double *left, const double *right)
{
    double *product = new_matrix(size, 0);
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < size; k++)
            for (size_t j = 0; j < size; j++)
                product[i * size + j] += left[i * size + k] * right[k * size + j];
    return product;
}

static double *gram_matrix(size_t size, const double *matrix, double diagonal)
{
    double *gram = new_matrix(size, diagonal);
    for (size_t k = 0; k < size; k++)
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++)
                gram[i * size + j] += matrix[k * size + i] * matrix[k * size + j];
    return gram;
}

/* Inverts by Gauss and Jordan's elimination. */
static double *ease_map(size_t size, const double *links, double lambda)
{
    double *gram = gram_matrix(size, links, lambda);
    double *inverse = new_matrix(size, 1);
    for (size_t pivot = 0; pivot < size; pivot++)
        for (size_t i = 0; i < size; i++) {
            double factor = (gram[i * size + pivot] - (i == pivot)) / gram[pivot * size + pivot];
            for (size_t j = 0; j < size; j++) {
                gram[i * size + j] -= factor * gram[pivot * size + j];
                inverse[i * size + j] -= factor * inverse[pivot * size + j];
            }
        }
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            gram[i * size + j] = (i == j) - inverse[i * size + j] / inverse[j * size + j];
    free(inverse);
    return gram;
}

static void rotate(double *first, double *second, size_t size, size_t stride, double angle)
{
    double cosine = cos(angle);
    double sine = sin(angle);
    for (size_t i = 0; i < size * stride; i += stride) {
        double rotated = cosine * first[i] - sine * second[i];
        second[i] = sine * first[i] + cosine * second[i];
        first[i] = rotated;
    }
}

/* Adds mix × V Vᵀ, by Jacobi's method, which destroys the Gram matrix. */
static void add_projection(size_t size, double *gram, linear_settings settings, double *map)
{
    double *vectors = new_matrix(size, 1);
    for (int sweep = 0; sweep < 12; sweep++)
        for (size_t p = 0; p < size; p++)
            for (size_t q = p + 1; q < size; q++) {
                double coupling = gram[p * size + q];
                if (fabs(coupling) < 1e-15) continue;
                double angle = atan(2 * coupling / (gram[q * size + q] - gram[p * size + p])) / 2;
                rotate(gram + p, gram + q, size, size, angle);
                rotate(gram + p * size, gram + q * size, size, 1, angle);
                rotate(vectors + p * size, vectors + q * size, size, 1, angle);
            }
    for (uint32_t taken = 0; taken < settings.rank; taken++) {
        size_t best = 0;
        for (size_t i = 0; i < size; i++)
            if (gram[i * size + i] > gram[best * size + best]) best = i;
        if (gram[best * size + best] < 1e-6) break;
        gram[best * size + best] = 0;
        for (size_t i = 0; i < size * size; i++)
            map[i] +=
                settings.mix * vectors[best * size + i / size] * vectors[best * size + i % size];
    }
    free(vectors);
}

/* g of the Gram matrix, in Lagrange's form. */
static double *polynomial(uint32_t size, const double *gram, linear_settings settings)
{
    uint32_t points = settings.order + 1;
    size_t cells = (size_t)size * size;
    double *sum = new_matrix(size, 0);
    for (uint32_t i = 0; i < points; i++) {
        double x = cos(M_PI * (i + 0.5) / points);
        double *term = new_matrix(size, 0.5 + copysign(pow(fabs(x), settings.flatness), x) / 2);
        if (2 * i + 1 == points) /* the middle point, which cos misses by a rounding error */
            for (size_t j = 0; j < size; j++)
                term[j * size + j] = 0.5;
        for (uint32_t j = 0; j < points; j++) {
            if (j == i) continue;
            double other = cos(M_PI * (j + 0.5) / points);
            double *product = dense_product(size, term, gram);
            for (size_t cell = 0; cell < cells; cell++)
                term[cell] = (2 * product[cell] - (1 + other) * term[cell]) / (x - other);
            free(product);
        }
        for (size_t cell = 0; cell < cells; cell++)
            sum[cell] += term[cell];
        free(term);
    }
    return sum;
}

double *reference_map(uint32_t size, const double *links, linear_settings settings)
{
    if (settings.lambda > 0) return ease_map(size, links, settings.lambda);
    size_t cells = (size_t)size * size;
    double *sums = new_matrix(size + 1, 0); /* of the rows, then of the columns */
    double *columns = sums + size;
    double *normalized = new_matrix(size, 0);
    for (size_t i = 0; i < cells; i++) {
        sums[i / size] += links[i];
        columns[i % size] += links[i];
    }
    for (size_t i = 0; i < cells; i++)
        if (links[i] > 0) normalized[i] = links[i] / sqrt(sums[i / size] * columns[i % size]);
    double *gram = gram_matrix(size, normalized, 0);
    double *map = polynomial(size, gram, settings);
    if (settings.rank) add_projection(size, gram, settings, map);
    for (size_t i = 0; i < cells; i++) {
        bool linked = columns[i / size] > 0 && columns[i % size] > 0;
        map[i] = linked ? map[i] * pow(columns[i % size] / columns[i / size], settings.beta) : 0;
    }
    free(gram);
    free(normalized);
    free(sums);
    return map;
}
