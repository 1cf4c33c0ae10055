package dev.loadproof.report.state;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.result.Result;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was compared with what, as a result names it. Before planning, that is a pattern or a name as it was typed. */
public record Sides(@Nullable String pair, @Nullable String source, String target) {
    /** Stands for the name of a table that is not known. */
    public static final String ANY_TABLE = "*";

    public static Sides of(Result result) {
        return new Sides(result.pair(), result.source(), result.target());
    }

    /** Empty for files, and for a name that is malformed. */
    public static Optional<TableReference> tableIn(@Nullable String side) {
        try {
            return side != null && Reference.parse(side) instanceof TableReference table
                    ? Optional.of(table)
                    : Optional.empty();
        } catch (LoadproofException malformed) {
            return Optional.empty();
        }
    }

    public List<TableReference> tables() {
        return Stream.of(source, target).flatMap(side -> tableIn(side).stream()).toList();
    }

    /** The sides that a user means by a name in any case, with or without its connection and schema. */
    public List<String> named(String table) {
        String name = Names.fold(table.strip());
        return Stream.of(source, target)
                .filter(Objects::nonNull)
                .map(Names::fold)
                .filter(side -> side.equals(name)
                        || (side.contains(":") && (side.endsWith("." + name) || side.endsWith(":" + name))))
                .toList();
    }

    /** The target's own name, in lower case. */
    public String tableName() {
        return tableIn(target)
                .filter(table -> !table.isPattern())
                .map(table -> Names.fold(table.table()))
                .orElse(ANY_TABLE);
    }

    /** Whether planning could have turned these names into those. Without a source, they name a table that was loaded. */
    public boolean mayResolveTo(Sides planned) {
        return source == null
                ? tableIn(target)
                        .filter(loaded -> planned.tables().stream().anyMatch(loaded::mayName))
                        .isPresent()
                : Objects.equals(pair, planned.pair)
                        && mayName(source, planned.source)
                        && mayName(target, planned.target);
    }

    private static boolean mayName(String typed, @Nullable String planned) {
        Optional<TableReference> table = tableIn(planned);
        return tableIn(typed)
                .map(name -> table.filter(name::mayName).isPresent())
                .orElse(table.isEmpty());
    }
}
