package dev.loadproof.comparison;

import dev.loadproof.model.Role;
import dev.loadproof.model.option.Normalize;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Domain;
import org.jspecify.annotations.Nullable;

/** A source column and the target column that it is compared with. Results use the source's name.
 *
 * @param normalize the rule that both go through; the columns then have the types that it gives
 */
public record ColumnPair(
        Column source, Column target, @Nullable Normalize normalize) {

    public ColumnPair(Column source, Column target) {
        this(source, target, null);
    }

    public String name() {
        return source.name();
    }

    public Column on(Role role) {
        return role == Role.SOURCE ? source : target;
    }

    public Domain domain() {
        return Domain.of(source.type(), target.type());
    }
    /** A canonical value as users write it. */
    public @Nullable String display(@Nullable String value, Role role) {
        return value == null ? null : domain().display(value, on(role).type());
    }
}
