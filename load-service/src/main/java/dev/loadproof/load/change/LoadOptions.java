package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.FileReading;
import dev.loadproof.load.table.Structure;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a copy, a merge or an insert.
 *
 * @param columns the files' columns that are loaded; all of them if there are none
 * @param metadata the name of each column that says where a row came from */
public record LoadOptions(
        boolean merges,
        boolean fullRefresh,
        boolean recreate,
        boolean force,
        boolean deduplicate,
        List<String> key,
        List<String> orderBy,
        List<String> columns,
        boolean caseSensitive,
        boolean cleanNames,
        Map<Metadata, String> metadata,
        Structure structure,
        Map<String, String> expressions,
        boolean setsAside,
        boolean allowsSideEffects,
        @Nullable String deleteWhen,
        @Nullable String replaceWhere,
        Setting request) {
    public static final List<String> KEYS = Stream.of(
                    List.of("full-refresh", "recreate", "force", "deduplicate", "key", "order-by"),
                    List.of("columns", "column", "case-sensitive", "clean-names", "metadata"),
                    List.of("timezone", "allow-side-effects", "delete-when", "replace-where"),
                    Guards.KEYS,
                    List.of("on-error", "rejects", "csv", "records", "stage-format", "storage-integration", "dry-run"),
                    Structure.KEYS,
                    CsvOptions.KEYS)
            .flatMap(List::stream)
            .toList();

    private static final Pattern VOLATILE = Pattern.compile(
            "(?i)current_|localtime|_timestamp\\(\\)|(now|today|sysdate|systimestamp|getdate|random|uuid_string|seq\\d) *\\(|scan_time");

    private enum OnError {
        FAIL,
        ABORT,
        CONTINUE
    }

    public static LoadOptions in(Setting request, boolean merges) {
        Predicate<String> flag = name -> request.find(name).map(Setting::flag).orElse(false);
        Function<String, List<String>> names = name -> request.section(name).plain() instanceof String text
                ? List.of(text.split(" *, *", -1))
                : request.section(name).texts();
        LoadOptions options = new LoadOptions(
                merges,
                flag.test("full-refresh"),
                flag.test("recreate"),
                flag.test("force"),
                flag.test("deduplicate"),
                names.apply("key"),
                names.apply("order-by"),
                names.apply("columns"),
                flag.test("case-sensitive"),
                flag.test("clean-names"),
                Metadata.in(request.section("metadata")),
                Structure.in(request),
                expressionsIn(request.section("column")),
                request.find("on-error")
                        .map(setting -> setting.choice(OnError.class) == OnError.CONTINUE)
                        .orElse(request.find("max-rejects").isPresent()),
                flag.test("allow-side-effects"),
                conditionIn(request, "delete-when"),
                conditionIn(request, "replace-where"),
                request);
        options.reading(TableOptions.NONE);
        Guards.of(request, null);
        options.refuseContradictions();
        return options;
    }

    private static @Nullable String conditionIn(Setting request, String key) {
        String condition = request.textOrNull(key);
        if (condition != null && condition.isBlank()) {
            throw request.required(key).mustBe("a condition in SQL");
        }
        return condition;
    }

    /** A mapping, or a list of NAME=EXPR. */
    private static Map<String, String> expressionsIn(Setting setting) {
        if (setting.plain() instanceof Map) {
            return Structure.textsIn(setting);
        }
        Map<String, String> expressions = new LinkedHashMap<>();
        for (String text : setting.texts()) {
            int split = text.indexOf('=');
            if (split < 1) {
                throw setting.mustBe("written NAME=EXPR");
            }
            expressions.put(text.substring(0, split).strip(), text.substring(split + 1));
        }
        return expressions;
    }

    private void refuseContradictions() {
        BiConsumer<Boolean, String> refuse = (isSo, complaint) -> {
            if (isSo) {
                throw LoadproofException.invalid(complaint);
            }
        };
        refuse.accept(
                byKey() && key.isEmpty(),
                (merges ? "merge" : "--deduplicate") + " needs the columns that identify a row. Add --key.");
        refuse.accept(
                !byKey() && !(key.isEmpty() && orderBy.isEmpty()),
                "--key and --order-by do nothing in a plain copy. Add --deduplicate, or use load merge.");
        refuse.accept(
                merges && (fullRefresh || deduplicate),
                "A merge keeps the table's other rows. For --full-refresh or --deduplicate, use load copy.");
        refuse.accept(
                deleteWhen != null && !merges, "--delete-when deletes rows by their key. Use load merge with --key.");
        refuse.accept(
                replaceWhere != null && (byKey() || fullRefresh),
                "--replace-where says which rows give way, so it goes with a plain load copy. Leave out "
                        + (fullRefresh ? "--full-refresh." : "the key."));
        refuse.accept(
                recreate && !fullRefresh,
                "--recreate drops the table's rows with its structure. Add --full-refresh if that is meant.");
        refuse.accept(
                request.find("rejects").isPresent() && !setsAside,
                "--rejects names where bad rows are set aside. Add --on-error continue.");
    }

    /** Whether a column is computed from the clock or by chance, so that no second reading gives the same value. */
    boolean isVolatile(String column) {
        return VOLATILE.matcher(expressions.getOrDefault(column, "")).find();
    }

    /** All the SQL that the load would run for its user, by the option that holds it. */
    public void forEachSql(BiConsumer<String, String> action) {
        expressions.values().forEach(sql -> action.accept("column", sql));
        Stream.ofNullable(deleteWhen).forEach(sql -> action.accept("delete-when", sql));
        Stream.ofNullable(replaceWhere).forEach(sql -> action.accept("replace-where", sql));
    }

    /** Whether a file is left out if the table has had its bytes. */
    boolean skipsKnownFiles() {
        return !force && !merges && !fullRefresh && replaceWhere == null && records() == null;
    }

    boolean byKey() {
        return merges || deduplicate;
    }

    TableOptions reading(Config config, TableReference table) {
        return reading(FileReading.of(config, table));
    }

    /** The configured options for reading files, with the request's on top. */
    private TableOptions reading(TableOptions configured) {
        return configured
                .then(TableOptions.of(request.plainMembers(FileReading.KEYS)))
                .then(TableOptions.of(Map.of("csv", request.plainMembers(CsvOptions.KEYS))));
    }
    /** As JSON Lines. */
    @Nullable
    String records() {
        return request.textOrNull("records");
    }

    LedgerEntry.Mode mode() {
        return merges ? LedgerEntry.Mode.MERGE : fullRefresh ? LedgerEntry.Mode.FULL_REFRESH : LedgerEntry.Mode.COPY;
    }
}
