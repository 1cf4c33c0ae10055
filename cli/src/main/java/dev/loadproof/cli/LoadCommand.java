package dev.loadproof.cli;

import dev.loadproof.config.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "load",
        description = "Load files into a table and prove that it holds them, or change a table's structure.",
        subcommands = {
            LoadCommand.CopyCommand.class,
            LoadCommand.MergeCommand.class,
            LoadCommand.InsertCommand.class,
            TableCommand.Create.class,
            TableCommand.Exists.class,
            TableCommand.Columns.class,
            TableCommand.AddColumn.class,
            TableCommand.CopyColumn.class,
            TableCommand.Drop.class,
            TableCommand.ShowTags.class,
            TableCommand.SyncTags.class
        })
final class LoadCommand {
    @Command(
            name = "copy",
            description =
                    "Append CSV, JSON or Parquet files to a table, creating its schema and itself if absent. The exit status is that of the proof.",
            footer = {"", "Example:", "  loadproof load copy wh:raw.orders 'exports/orders_*.csv' --batch 7"})
    static final class CopyCommand extends LoadRows {
        @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "Files, folders or globs.")
        private List<String> files;

        @Option(names = "--full-refresh", description = "Replace the table's rows.")
        private boolean fullRefresh;

        @Option(names = "--recreate", description = "With --full-refresh, rebuild the table's structure too.")
        private boolean recreate;

        @Option(names = "--deduplicate", description = "Afterwards leave one row per --key in the whole table.")
        private boolean deduplicate;

        @Option(names = "--force", description = "Load a file even if the table has had the same bytes before.")
        private boolean force;

        @Option(
                names = "--replace-where",
                paramLabel = "SQL",
                description = "Replace the table's rows that meet this condition, as every row of the files must.")
        private @Nullable String replaceWhere;

        @Override
        Request addModeTo(Request request) {
            return request.with("mode", "copy")
                    .with("files", Request.located(files))
                    .with("fullRefresh", fullRefresh)
                    .with("recreate", recreate)
                    .with("deduplicate", deduplicate)
                    .with("force", force)
                    .with("replaceWhere", replaceWhere);
        }
    }

    @Command(
            name = "merge",
            description = "Insert or update rows by key; the newest wins. The table and new columns are created.",
            footer = {
                "",
                "Example:",
                "  loadproof load merge wh:raw.orders changes.jsonl --key order_id --order-by updated_at"
            })
    static final class MergeCommand extends LoadRows {
        @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "Files, folders or globs.")
        private List<String> files;

        @Option(
                names = "--delete-when",
                paramLabel = "SQL",
                description = "A row of the files that meets this condition deletes its key, as in \"op = 'D'\".")
        private @Nullable String deleteWhen;

        @Override
        Request addModeTo(Request request) {
            return request.with("mode", "merge")
                    .with("files", Request.located(files))
                    .with("deleteWhen", deleteWhen);
        }
    }

    @Command(name = "insert", description = "Append a few records, and prove that the table holds them.")
    static final class InsertCommand extends LoadRows {
        @Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "RECORD",
                description = "JSON objects, or arrays of them.")
        private List<String> records;

        @Option(names = "--full-refresh", description = "Replace the table's rows.")
        private boolean fullRefresh;

        @Override
        Request addModeTo(Request request) {
            return request.with("mode", "insert")
                    .with("fullRefresh", fullRefresh)
                    .with(
                            "records",
                            records.stream()
                                    .map(json -> Json.readObject("{\"r\": " + json + "}")
                                            .get("r"))
                                    .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                                    .toList());
        }
    }
}
