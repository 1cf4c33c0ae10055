package dev.loadproof.comparison;

import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Domain;

/** A source column and the target column that it is compared with. Results use the source's name. */
public record ColumnPair(Column source, Column target) {

    public String name() {
        return source.name();
    }

    public Column on(Role role) {
        return role == Role.SOURCE ? source : target;
    }

    public Domain domain() {
        return Domain.of(source.type(), target.type());
    }
}
