package dev.loadproof.cli.client;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.files.FileSet;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.fingerprint.poll.Survey;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Origin;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.warehouse.EngineFactory;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What {@code loadproof check} finds. */
public record Checks(List<Check> checks) {
    /** One thing that was tested. */
    public record Check(String name, boolean ok, String detail) {}

    public static Checks of(Config config, Warehouses warehouses) {
        List<Check> checks = new ArrayList<>();
        checks.add(new Check(
                "configuration",
                true,
                Terminal.counted(config.connections().size(), "connection") + ", "
                        + Terminal.counted(config.pairs().size(), "pair")));
        for (Database database : config.connections()) {
            Check reached = check(
                    nameOf(database),
                    () -> Terminal.counted(
                            warehouses.get(database.name()).list(null).size(), "table"));
            checks.add(reached);
            if (reached.ok) {
                Warehouse warehouse = warehouses.get(database.name());
                warehouse
                        .engine()
                        .selfCheck(warehouse)
                        .forEach((name, test) -> checks.add(check(database.name() + ": " + name, test)));
            }
        }
        Planner planner = new Planner(config, warehouses, RequestLimits.NONE);
        for (Pair pair : config.pairs()) {
            String name = "pair " + pair.name();
            Check found = check(
                    name,
                    () -> describe(pair.source(), warehouses) + " against " + describe(pair.target(), warehouses));
            checks.add(found);
            if (found.ok) {
                planner.plan(Ids.random(), new Origin.Asked(pair.name(), null, null, Map.of(), null))
                        .unapplied()
                        .forEach(setting -> checks.add(new Check(name, !setting.isMistake(), setting.warning())));
                Survey.periodOf(pair).ifPresent(period -> checks.addAll(ofPolling(name, pair, warehouses)));
            }
        }
        return new Checks(checks);
    }

    private static String nameOf(Database database) {
        return "connection " + database.name();
    }

    /** Whether a database's file is there, and yet could not be opened. */
    public boolean missedAFile(Config config) {
        return config.connections().stream()
                .filter(database -> EngineFactory.of(database).isExclusiveFile(database))
                .map(Checks::nameOf)
                .anyMatch(name -> checks.stream().anyMatch(check -> check.name.equals(name) && !check.ok));
    }

    /** A side without a signal is worth knowing of. It is a failure when no change at all could be noticed. */
    private static List<Check> ofPolling(String name, Pair pair, Warehouses warehouses) {
        try {
            Survey survey = new Survey(pair, warehouses);
            return survey.blindSpots().stream()
                    .map(spot -> new Check(name, survey.seesAnything(), spot))
                    .toList();
        } catch (LoadproofException e) {
            return List.of(new Check(name, false, "poll-every: " + e.message()));
        }
    }

    private static Check check(String name, Supplier<String> probe) {
        try {
            return new Check(name, true, probe.get());
        } catch (LoadproofException e) {
            return new Check(name, false, e.message());
        }
    }

    private static String describe(Reference side, Warehouses warehouses) {
        if (side instanceof TableReference table) {
            Listing listing = warehouses.get(table.connection()).list(table.database());
            return table.isPattern()
                    ? Terminal.counted(listing.requireMatching(table).size(), "table")
                    : listing.require(table).table().toString();
        }
        return Terminal.counted(
                FileSet.expand((FileReference) side, FileRoots.ANYWHERE).size(), "file");
    }
}
