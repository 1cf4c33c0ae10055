package dev.loadproof.configuration;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Those of a pair's tables that a request is about. All that it states must hold.
 *
 * @param named names or patterns, each of which must fit a table
 * @param only names that need not fit any, such as those of the tables that once failed; null for no such limit
 * @param skipped the targets to pass over, spelled exactly
 * @param keysByTable if there are any, the tables to compare, each with the keys that it is limited to
 */
public record TableChoice(
        List<String> named, @Nullable Set<String> only, Set<String> skipped, Map<String, TableOptions> keysByTable) {
    /** The member of a request that gives {@link #only}. */
    public static final String ONLY = "only-tables";

    static final TableChoice ALL = new TableChoice(List.of(), null, Set.of(), Map.of());
    static final List<String> KEYS = List.of("table", "tables", ONLY, "skip-tables", "keys-by-table");

    static TableChoice read(Setting request) {
        Map<String, TableOptions> keys = new LinkedHashMap<>();
        request.section("keys-by-table")
                .members()
                .forEach((table, given) -> keys.put(
                        table,
                        given.members().isEmpty()
                                ? TableOptions.NONE
                                : TableOptions.read(Setting.mapping(
                                                "The request", table, Map.of(TableOption.ONLY_KEYS.key(), given)))
                                        .asRequested()));
        return new TableChoice(
                Stream.of("table", "tables")
                        .flatMap(key -> request.section(key).texts().stream())
                        .toList(),
                request.find(ONLY)
                        .map(tables -> tables.texts().stream().map(Names::fold).collect(Collectors.toSet()))
                        .orElse(null),
                Set.copyOf(request.section("skip-tables").texts()),
                keys);
    }

    public boolean isAll() {
        return equals(ALL);
    }

    /** How a choice calls a side of a result: a table by its own name, and files as the result does. */
    public static String nameOf(String side) {
        return tableIn(side).map(TableReference::table).orElse(side);
    }

    /** The names that a user may give a side: with its connection, with its schema, or alone. */
    public static List<String> namesOf(String side) {
        return tableIn(side)
                .map(table -> List.of(
                        side,
                        side.substring(side.indexOf(':') + 1),
                        table.schema() + "." + table.table(),
                        table.table()))
                .orElse(List.of(side));
    }

    private static Optional<TableReference> tableIn(String side) {
        try {
            return Reference.parse(side) instanceof TableReference table ? Optional.of(table) : Optional.empty();
        } catch (LoadproofException noReference) {
            return Optional.empty();
        }
    }
}
