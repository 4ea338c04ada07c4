#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

using Columns = std::vector<Words>;

inline Columns columns_of(const Object& matrix) {
    if (matrix.type->kind != Type::Kind::matrix) throw Error("an operand must be a matrix");
    const size_t rows = matrix.type->element->count;
    Columns columns;
    for (size_t column = 0; column < matrix.type->count; ++column)
        columns.push_back(part_of(matrix.words, column * rows, rows));
    return columns;
}

inline Words flattened(const Columns& columns) {
    Words words;
    for (const Words& column : columns) words = joined(std::move(words), column);
    return words;
}

inline Columns transposed(const Columns& columns) {
    Columns rows(columns[0].size());
    for (const Words& column : columns) {
        for (size_t row = 0; row < rows.size(); ++row) rows[row].push_back(column[row]);
    }
    return rows;
}

inline Words multiplied(const Columns& matrix, const Words& vector) {
    Words product;
    for (const Words& row : transposed(matrix)) product.push_back(dot(row, vector));
    return product;
}

inline Word determinant(const Columns& matrix);

/// The determinant of what is left without one column and one row, with the sign of their place on a chessboard.
inline Word cofactor(Columns matrix, size_t column, size_t row) {
    matrix.erase(matrix.begin() + static_cast<ptrdiff_t>(column));
    for (Words& kept : matrix) kept.erase(kept.begin() + static_cast<ptrdiff_t>(row));
    return (column + row) % 2 == 0 ? determinant(matrix) : -determinant(matrix);
}

inline Word determinant(const Columns& matrix) {
    if (matrix[0].size() != matrix.size()) throw Error("a matrix must be square");
    if (matrix.size() == 1) return matrix[0][0];
    Words cofactors;
    for (size_t row = 0; row < matrix.size(); ++row) cofactors.push_back(cofactor(matrix, 0, row));
    return dot(matrix[0], cofactors);
}

inline Columns inverse(const Columns& matrix) {
    const Word whole = determinant(matrix);
    Columns result = matrix;
    for (size_t column = 0; column < matrix.size(); ++column) {
        for (size_t row = 0; row < matrix.size(); ++row) result[column][row] = cofactor(matrix, row, column) / whole;
    }
    return result;
}

}  // namespace tessera::spirv
