package dev.loadproof.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.cli.client.Api;
import dev.loadproof.cli.client.Client;
import dev.loadproof.cli.client.Progress;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.cli.server.AllInOne;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the story of the shop through a server of its own, in a temporary folder that is gone afterwards. */
public final class Demo implements AutoCloseable {
    private static final String PAIR = "csv-vs-parquet";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final PrintWriter narration;
    private final Path folder;
    private volatile @Nullable AllInOne server;

    public Demo(PrintWriter narration) {
        this.narration = narration;
        try {
            this.folder = Files.createTempDirectory("loadproof-demo");
        } catch (IOException e) {
            throw LoadproofException.invalid("The demo cannot create a temporary folder: " + e, e);
        }
    }

    /** Returns the final sweep of both schemas. */
    public Run run(int port, int kafkaPort) throws InterruptedException {
        Config config = new Config(
                Setting.of(
                        "The demo",
                        "the demo",
                        Map.of(
                                "connections",
                                        Map.of("shop", Map.of("url", "jdbc:duckdb:" + folder.resolve("shop.duckdb"))),
                                "pairs",
                                        Map.of(
                                                PAIR,
                                                Map.of(
                                                        "source",
                                                        "shop:from_csv.*",
                                                        "target",
                                                        "shop:from_parquet.*",
                                                        "wait-for-twin",
                                                        "10m",
                                                        "settle",
                                                        "1s")),
                                "load", Map.of("roots", folder.toString()))),
                List.of());
        narration.println("Starting Kafka, a schema registry and the four services...");
        Shop shop = new Shop(folder);
        try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
            shop.export(warehouses.scratch());
        }
        AllInOne started = AllInOne.start(config, folder.resolve("data"), port, kafkaPort);
        server = started;
        started.awaitReady();
        Api api = new Api(started.url(), null);
        RemoteClient client = new RemoteClient(api, api, PATIENCE);

        narration.println(
                "\n1. Loading a shop's tables from CSV. Each is proved against its file, and waits for its twin.");
        for (String table : Shop.TABLES) {
            tell(load(client, "shop:from_csv." + table, List.of(shop.csvOf(table)))
                    .proof()
                    .listedResults()
                    .get(0));
        }
        narration.println("\n2. Loading them again from a faulty Parquet export. Each is compared with its twin.");
        for (String runId : Shop.TABLES.stream()
                .map(table -> load(client, "shop:from_parquet." + table, shop.parquetOf(table))
                        .proof()
                        .runId())
                .toList()) {
            client.awaitRun(runId, Progress.NONE).listedResults().stream()
                    .filter(result -> result.pair() != null)
                    .forEach(this::tell);
        }
        narration.println("\n3. Sweeping both schemas.\n");
        return client.compare(Map.of("pair", PAIR), Progress.NONE);
    }

    private static Client.ProvedLoad load(Client client, String table, List<Path> files) {
        return client.load(
                Map.of(
                        "table",
                        table,
                        "files",
                        files.stream().map(Path::toString).toList(),
                        "batchId",
                        "1"),
                step -> {});
    }

    private void tell(Result result) {
        String finding = result.is(Verdict.MATCH) && result.rows() != null
                ? Terminal.counted(result.rows().source(), "row")
                : requireNonNullElse(result.error(), TextReport.headline(result));
        narration.printf(Locale.ROOT, "   %-9s %-30s %s%n", result.verdict(), result.target(), finding);
    }

    /** Says what can be tried while the demo keeps serving. */
    public void invite() {
        String url = requireNonNull(server).url();
        narration.println(
                "\nStill serving; Ctrl-C stops and removes everything. The web report shows the causes and the rows:");
        narration.println("  " + url + "/");
        narration.println("From another terminal, try:");
        narration.println("  curl " + url + "/api/v1/tables");
        narration.println(
                "  ./loadproof compare shop:from_csv.orders shop:from_parquet.orders --exclude total --server " + url);
    }

    @Override
    public void close() throws IOException {
        AllInOne running = server;
        if (running != null) {
            running.close();
        }
        org.springframework.util.FileSystemUtils.deleteRecursively(folder);
    }
}
