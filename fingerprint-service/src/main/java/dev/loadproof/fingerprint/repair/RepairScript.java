package dev.loadproof.fingerprint.repair;

import dev.loadproof.comparison.repair.Repairer;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.fingerprint.plan.Unapplied;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.file.Files;
import java.util.function.Consumer;

/** A whole repair script, in a private temporary file until it is closed. It is empty for equal tables. */
public final class RepairScript implements AutoCloseable {
    /** In characters, each of up to three bytes, so that a part fits into an event. */
    private static final int PART = 160_000;

    private final TemporaryFile file = new TemporaryFile("repair.sql");

    private RepairScript() {}

    /** Throws the reason if there can be none. */
    public static RepairScript of(RunRequest request, Config config, Warehouses warehouses, RequestLimits limits) {
        Plan plan = new Planner(config, warehouses, limits).plan(request.runId(), request.origin());
        plan.ended().stream().findFirst().ifPresent(unplanned -> {
            throw unplanned.isOutage()
                    ? LoadproofException.unavailable(unplanned.reason(), null)
                    : LoadproofException.invalid(unplanned.reason());
        });
        // A misspelled entry under tables may be the where that protects some rows.
        plan.unapplied().stream().filter(Unapplied::isMistake).findFirst().ifPresent(setting -> {
            throw LoadproofException.invalid(
                    setting.warning() + " No repair is written under a setting that does not apply.");
        });
        RepairScript script = new RepairScript();
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(script.file.path()))) {
            new Repairer(warehouses, config.fingerprint())
                    .write(
                            plan.scans(),
                            plan.unapplied().stream().map(Unapplied::warning).toList(),
                            out);
            if (out.checkError()) {
                throw new IOException("the script was cut short");
            }
            return script;
        } catch (IOException e) {
            script.close();
            throw TemporaryFile.failure(e);
        } catch (RuntimeException e) {
            script.close();
            throw e;
        }
    }

    /** Hands over the text in parts, none of which ends within a character. */
    public void forEachPart(Consumer<String> handler) {
        try (Reader text = Files.newBufferedReader(file.path())) {
            char[] part = new char[PART + 1];
            for (int length = text.read(part, 0, PART); length > 0; length = text.read(part, 0, PART)) {
                handler.accept(new String(
                        part,
                        0,
                        length + (Character.isHighSurrogate(part[length - 1]) ? text.read(part, length, 1) : 0)));
            }
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
