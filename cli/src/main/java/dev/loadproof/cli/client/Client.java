package dev.loadproof.cli.client;

import dev.loadproof.load.LoadSummary;
import dev.loadproof.report.result.Run;

/** Carries out requests, which are written as the HTTP API takes them. */
public interface Client {

    /** A load, and the run that compared the table with its files. */
    record ProvedLoad(LoadSummary load, Run proof) {}

    Run compare(String request, Progress progress);

    ProvedLoad load(String request);

    /** As above. Only a load in this process can tell how far it has come. */
    default ProvedLoad load(String request, Progress progress) {
        return load(request);
    }
}
