package dev.loadproof.warehouse.types;

public record Column(String name, ColumnType type, boolean nullable) {}
