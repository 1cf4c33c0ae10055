package dev.loadproof.cli.client;

import dev.loadproof.load.LoadSummary;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.report.result.Run;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Carries out requests, which are written as the HTTP API takes them. */
public interface Client {

    /** A load, and the run that compared the table with its files. */
    record ProvedLoad(LoadSummary load, Run proof) {}

    Run compare(Map<String, Object> request, Progress progress);

    /** Checks a comparison and sizes it. Only a server gives a confirmation. */
    Prepared prepare(Map<String, Object> request);

    /** Hands over a repair script in parts, once there is a whole one. */
    void repair(Map<String, Object> request, Consumer<String> script);

    /** Only a load in this process can tell its steps. */
    ProvedLoad load(Map<String, Object> request, Consumer<String> steps);
    /** The statements that a load would run. */
    List<String> plan(Map<String, Object> request);

    TableOperation.Answer operate(Map<String, Object> request);

    List<TableSnapshots.State> snapshots(String table);
}
