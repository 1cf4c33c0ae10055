package dev.loadproof.warehouse.types;

/**
 * One side of a pair of columns, as a dialect needs it.
 *
 * @param sql an expression for the value
 * @param otherType of the column that it is compared with
 */
public record Operand(String sql, ColumnType type, ColumnType otherType, Domain domain) {}
