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
public record Task(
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

    public static Task of(Reference source, Reference target, TableOptions options) {
        return new Task(source, target, options, null, null, null, Pins.NONE);
    }

    public Task proving(Load proved) {
        return new Task(source, target, options, proved, absent, partitions, pins);
    }

    public Task without(Role side) {
        return new Task(source, target, options, load, side, partitions, pins);
    }

    public Task limitedTo(@Nullable List<@Nullable String> values) {
        return new Task(source, target, options, load, absent, values, pins);
    }

    /** Has no effect on an engine without time travel. */
    public Task pinned(Role side, Pin pin) {
        return new Task(source, target, options, load, absent, partitions, pins.with(side, pin));
    }

    /** For reading the present, after the pinned past has turned out to be out of reach. */
    public Task unpinned() {
        return new Task(source, target, options, load, absent, partitions, Pins.LOST);
    }

    public Reference side(Role role) {
        return role == Role.SOURCE ? source : target;
    }

    public static Task fromJson(String json) {
        Setting task = Setting.of("The task", "the task", Json.readObject(json));
        return new Task(
                referenceIn(task.required("source")),
                referenceIn(task.required("target")),
                TableOptions.fromPlain(task.section("options")),
                task.find("load")
                        .map(load -> new Load(
                                load.required("id").text(),
                                load.required("replacedAll").flag(),
                                load.required("hasLedger").flag()))
                        .orElse(null),
                task.find("absent").map(role -> role.choice(Role.class)).orElse(null),
                task.find("partitions")
                        .map(values -> values.items().stream()
                                .map(value -> value.isNull() ? null : value.text())
                                .toList())
                        .orElse(null),
                Pins.read(task.section("pins")));
    }

    public String toJson() {
        Map<String, @Nullable Object> task = new LinkedHashMap<>();
        task.put("source", plain(source));
        task.put("target", plain(target));
        task.put("options", options.toPlain());
        task.put("load", load);
        task.put("absent", absent);
        task.put("partitions", partitions);
        task.put("pins", pins);
        return Json.write(task);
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
