package dev.loadproof.comparison;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One comparison, as it travels between the stages: tables as the catalog spells them, files by their absolute paths.
 *
 * @param load set when the source is the files of a load, and the target the table that they went into
 * @param absent set when a sweep found the table on the other side only
 * @param partitions the values of the option partition-by to compare, as text; null for the whole table
 */
public record ComparisonSpec(
        Reference source,
        Reference target,
        TableOptions options,
        @Nullable Load load,
        @Nullable Role absent,
        @Nullable List<@Nullable String> partitions,
        Pins pins) {
    /**
     * The load that is being proved.
     *
     * @param replacedAll whether the event says that the load was a full refresh
     * @param hasLedger whether the table's database has a ledger, which may know more
     */
    public record Load(String id, boolean replacedAll, boolean hasLedger) {}

    public static ComparisonSpec of(Reference source, Reference target, TableOptions options) {
        return new ComparisonSpec(source, target, options, null, null, null, Pins.NONE);
    }

    public ComparisonSpec proving(Load proved) {
        return new ComparisonSpec(source, target, options, proved, absent, partitions, pins);
    }

    public ComparisonSpec without(Role side) {
        return new ComparisonSpec(source, target, options, load, side, partitions, pins);
    }

    public ComparisonSpec limitedTo(@Nullable List<@Nullable String> values) {
        return new ComparisonSpec(source, target, options, load, absent, values, pins);
    }

    /** Has no effect on an engine without time travel. */
    public ComparisonSpec pinned(Role side, Pin pin) {
        return new ComparisonSpec(source, target, options, load, absent, partitions, pins.with(side, pin));
    }

    /** For reading the present, after the pinned past has turned out to be out of reach. */
    public ComparisonSpec unpinned() {
        return new ComparisonSpec(source, target, options, load, absent, partitions, Pins.LOST);
    }

    public Reference side(Role role) {
        return role == Role.SOURCE ? source : target;
    }

    public static ComparisonSpec fromJson(String json) {
        Setting spec = Setting.of("The task", "the task", Json.readObject(json));
        return new ComparisonSpec(
                referenceIn(spec.required("source")),
                referenceIn(spec.required("target")),
                TableOptions.fromPlain(spec.section("options")),
                spec.find("load")
                        .map(load -> new Load(
                                load.required("id").text(),
                                load.required("replacedAll").flag(),
                                load.required("hasLedger").flag()))
                        .orElse(null),
                spec.find("absent").map(role -> role.choice(Role.class)).orElse(null),
                spec.find("partitions")
                        .map(values -> values.items().stream()
                                .map(value -> value.isNull() ? null : value.text())
                                .toList())
                        .orElse(null),
                Pins.read(spec.section("pins")));
    }

    public String toJson() {
        Map<String, @Nullable Object> spec = new LinkedHashMap<>();
        spec.put("source", plain(source));
        spec.put("target", plain(target));
        spec.put("options", options.toPlain());
        spec.put("load", load);
        spec.put("absent", absent);
        spec.put("partitions", partitions);
        spec.put("pins", pins);
        return Json.write(spec);
    }

    private static Map<String, ?> plain(Reference reference) {
        return reference instanceof FileReference files
                ? Map.of("files", files.paths())
                : Map.of("table", reference.toString());
    }

    private static Reference referenceIn(Setting side) {
        return side.find("table")
                .<Reference>map(table -> TableReference.parse(table.text()))
                .orElseGet(() -> new FileReference(side.required("files").texts()));
    }

    public List<TableReference> tables() {
        return Stream.of(source, target)
                .filter(TableReference.class::isInstance)
                .map(TableReference.class::cast)
                .toList();
    }

    public List<String> files() {
        return Stream.of(source, target)
                .flatMap(side -> side instanceof FileReference files ? files.paths().stream() : Stream.empty())
                .toList();
    }

    public Warehouse warehouseOf(TableReference table, Warehouses warehouses) {
        return warehouses.get(table.connection(), options.get(TableOption.ROLE).orElse(null));
    }
    /** Whether the work failed because a pinned point is gone, so that it is worth doing {@link #unpinned}. */
    public boolean hasLostItsPins(LoadproofException failure, Warehouses warehouses) {
        return (pins.source() != null || pins.target() != null)
                && tables().stream()
                        .flatMap(table -> warehouseOf(table, warehouses).dialect().timeTravel().stream())
                        .anyMatch(travel -> travel.isOutOfReach(failure));
    }
}
