package dev.loadproof.comparison;

import dev.loadproof.warehouse.Warehouse;

/** A SELECT that can stand in a union with others, and where it is to run. */
public record Query(Warehouse warehouse, String select) {}
