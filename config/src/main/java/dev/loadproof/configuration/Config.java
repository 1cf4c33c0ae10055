package dev.loadproof.configuration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything in loadproof.yml. In a service the pairs, the options and the alerts follow the file, so ask for them when
 * they are needed and keep no copy.
 *
 * @param file null if the settings came from elsewhere
 * @param waitForProof how long a table's next load waits for the proof of the last
 */
public record Config(
        AtomicReference<Rules> rules,
        @Nullable ConfigFile file,
        Map<String, Database> connectionsByName,

        KafkaSettings kafka,
        RegistrySettings registry,
        HttpSettings http,
        EstimateSettings estimates,

        RetentionSettings retention,
        FingerprintSettings fingerprint,
        FileRoots fileRoots,
        Duration waitForProof,
        LineageSettings lineage,
        Optional<Database> store) {
    /** What can change while a service runs. */
    public record Rules(
            TableOptions topLevelOptions,
            Map<String, Pair> pairsByName,
            List<AlertSettings> alerts,
            Map<String, HookSettings> hooks,
            @Nullable Object written,
            @Nullable String checksum,
            Instant readAt) {
        /** The settings hold secrets. */
        @Override
        public String toString() {
            return "the rules of " + readAt;
        }

        /** An edit to a comment changes the file, and no rule. */
        private Rules fromFileWith(@Nullable String newChecksum) {
            return new Rules(topLevelOptions, pairsByName, alerts, hooks, written, newChecksum, readAt);
        }

        private static Rules in(Setting root, @Nullable ConfigFile file) {
            TableOptions topLevel = TableOptions.read(root, SECTIONS);
            Map<String, Pair> pairs = pairsIn(root, topLevel);
            return new Rules(
                    topLevel,
                    pairs,
                    AlertSettings.read(root.section("alerts")),
                    HookSettings.read(root.section("hooks"), pairs.keySet()),
                    root.plain(),
                    file == null ? null : file.checksum(),
                    Instant.now());
        }
    }

    public static final String DEFAULT_FILE = "loadproof.yml";

    private static final String[] SECTIONS = {
        "connections",
        "pairs",
        "kafka",
        "registry",
        "store",
        "http",
        "load",
        "fingerprint",
        "alerts",
        "retention",
        "estimates",
        "lineage",
        "hooks"
    };

    /** The given connections add to those of the settings, or replace them. */
    public Config(Setting root, List<Database> moreConnections) {
        this(root, moreConnections, null);
    }

    private Config(Setting root, List<Database> moreConnections, @Nullable ConfigFile file) {
        this(
                new AtomicReference<>(Rules.in(root, file)),
                file,
                connectionsIn(root, moreConnections),
                KafkaSettings.read(root.section("kafka")),
                RegistrySettings.read(root.section("registry")),
                HttpSettings.read(root.section("http")),
                EstimateSettings.read(root.section("estimates")),
                RetentionSettings.read(root.section("retention")),
                FingerprintSettings.read(root.section("fingerprint")),
                rootsIn(root.section("load").allowOnly("roots", "wait-for-proof")),
                root.section("load").durationOr("wait-for-proof", Duration.ofMinutes(1)),
                LineageSettings.read(root.section("lineage"), root.section("connections")),
                root.find("store").map(database -> Database.read("store", database)));
    }

    private static Map<String, Database> connectionsIn(Setting root, List<Database> more) {
        Map<String, Database> all = new LinkedHashMap<>();
        root.section("connections").members().forEach((name, given) -> all.put(name, Database.read(name, given)));
        more.forEach(database -> all.put(database.name(), database));
        return all;
    }

    private static Map<String, Pair> pairsIn(Setting root, TableOptions topLevel) {
        Map<String, Pair> all = new LinkedHashMap<>();
        root.section("pairs").members().forEach((name, given) -> all.put(name, Pair.read(name, given, topLevel)));
        return all;
    }

    private static FileRoots rootsIn(Setting load) {
        return FileRoots.of(load.find("roots").map(Setting::texts).orElse(List.of("")));
    }

    /** Reads the given file, or else the one in the working directory if there is one. */
    public static Config read(@Nullable Path file, List<Database> moreConnections) {
        Path path = requireNonNullElse(file, Path.of(DEFAULT_FILE));
        boolean absent = file == null && !Files.exists(path);
        Setting root = absent ? Setting.of(DEFAULT_FILE, "the file", null) : YamlFile.read(path, System.getenv());
        return new Config(root, moreConnections, new ConfigFile(path, moreConnections, root));
    }

    /**
     * Takes the pairs, the options and the alerts from the file as it is now. A faulty file changes nothing.
     *
     * @return the other sections that have changed since the start, which need a restart
     */
    public List<String> reload() {
        ConfigFile started = requireNonNull(file);
        Setting root = YamlFile.read(started.path(), System.getenv());
        if (root.members().isEmpty() && !started.settings().members().isEmpty()) {
            throw LoadproofException.invalid(started + " is empty. To run without settings, restart.");
        }
        Config edited = new Config(root, started.moreConnections(), started);
        try {
            edited.pairs().forEach(this::checkConnectionsOf);
        } catch (LoadproofException e) {
            throw e.andThat("A new connection needs a restart.");
        }
        rules.set(
                Objects.equals(edited.inForce().written, inForce().written)
                        ? inForce().fromFileWith(edited.checksum())
                        : edited.inForce());
        return Stream.of(SECTIONS)
                .filter(section -> !List.of("pairs", "alerts", "hooks").contains(section))
                .filter(section -> !Objects.equals(
                        root.section(section).plain(),
                        started.settings().section(section).plain()))
                .toList();
    }

    /** A copy that no reload changes, for work that reads several settings which belong together. */
    public Config asItStands() {
        return new Config(
                new AtomicReference<>(inForce()),
                file,
                connectionsByName,
                kafka,
                registry,
                http,
                estimates,
                retention,
                fingerprint,
                fileRoots,
                waitForProof,
                lineage,
                store);
    }

    /** When the pairs, options and alerts that are in force were read. */
    public Instant readAt() {
        return inForce().readAt;
    }

    /** Of the file as it was then. */
    public @Nullable String checksum() {
        return inForce().checksum;
    }

    private Rules inForce() {
        return requireNonNull(rules.get());
    }

    public TableOptions topLevelOptions() {
        return inForce().topLevelOptions;
    }

    public Map<String, Pair> pairsByName() {
        return inForce().pairsByName;
    }

    public List<AlertSettings> alerts() {
        return inForce().alerts;
    }

    /** The receivers of alerts, and then that of lineage.report-to. */
    public List<ReceiverSettings> receivers() {
        return Stream.<ReceiverSettings>concat(alerts().stream(), lineage.reportTo().stream())
                .toList();
    }

    public Map<String, HookSettings> hooks() {
        return inForce().hooks;
    }

    public Database connection(String name) {
        return Database.named(name, connections());
    }

    public Collection<Database> connections() {
        return connectionsByName.values();
    }

    public Collection<Pair> pairs() {
        return pairsByName().values();
    }

    /** What a request asks to compare, with its options applied and its connections checked. */
    public Pair pairFor(Origin.Asked request) {
        String name = request.pair();
        String source = request.source();
        String target = request.target();
        Pair pair;
        if (name != null && source == null && target == null) {
            Map<String, Pair> pairsByName = pairsByName();
            Names<String> known = Names.of(pairsByName.keySet());
            pair = known.find(name)
                    .map(pairsByName::get)
                    .orElseThrow(() -> LoadproofException.invalid(
                            "There is no pair \"" + name + "\" in loadproof.yml." + known.suggestionFor(name)));
        } else if (name == null && source != null && target != null) {
            pair = Pair.unnamed(Reference.parse(source), Reference.parse(target), topLevelOptions());
        } else {
            throw LoadproofException.invalid("Name either a pair from loadproof.yml, or a source and a target.");
        }
        checkConnectionsOf(pair);
        return pair.with(Setting.ofRequest(request.options()));
    }

    public void checkConnectionsOf(Pair pair) {
        for (Reference side : List.of(pair.source(), pair.target())) {
            if (side instanceof TableReference table) {
                connection(table.connection());
            }
        }
    }

    /** The options that each pair which may cover a table has for it; those of the top level if there is none. */
    public List<TableOptions> optionsOf(TableReference table) {
        List<TableOptions> options = pairs().stream()
                .filter(pair -> pair.mayCover(table))
                .map(pair -> pair.optionsFor(Stream.concat(Stream.of(table.table()), pair.formerNamesOf(table))
                        .toList()))
                .toList();
        return options.isEmpty() ? List.of(topLevelOptions()) : options;
    }
    /** What no result or error about a table may show, whichever pair asks for it. */
    public TableOptions privacyOf(TableReference table) {
        List<TableOptions> all = optionsOf(table);
        List<String> masks = all.stream()
                .flatMap(options -> Disclosure.of(options).masks().stream())
                .distinct()
                .toList();
        TableOptions privacy = TableOptions.of(Map.of(
                "mask",
                masks,
                "max-differences",
                all.stream()
                        .mapToInt(options -> options.get(TableOption.MAX_DIFFERENCES))
                        .min()
                        .orElseThrow()));
        // A load's proof has no other options, and could otherwise never pass under a policy.
        return all.stream().allMatch(options -> options.get(TableOption.VISIBLE_ROWS_ONLY))
                ? privacy.then(TableOptions.of(Map.of("visible-rows-only", true)))
                : privacy;
    }
    /** What the partitions in an event about the table are values of. */
    public Optional<String> partitionByOf(TableReference table) {
        return optionsOf(table).stream()
                .flatMap(options -> options.get(TableOption.PARTITION_BY).stream())
                .findFirst();
    }

    /** What may be shown of a table, and of its partitions, outside any one comparison. */
    public Disclosure disclosureOf(TableReference table) {
        return Disclosure.of(privacyOf(table)
                .then(TableOptions.of(partitionByOf(table)
                        .map(by -> Map.of("partition-by", by))
                        .orElse(Map.of()))));
    }

    /** The load without partitions whose values are hidden, so that it gets a check of the whole table. */
    public LoadEvent disclosed(LoadEvent load) {
        try {
            return load.partitions() == null
                            || disclosureOf(TableReference.parseOne(load.table()))
                                    .showsPartitions()
                    ? load
                    : load.ofWholeTable();
        } catch (LoadproofException notATable) {
            return load.ofWholeTable();
        }
    }

    /** Whether any option keeps values out of results. */
    public boolean hasPrivacy() {
        return Stream.concat(Stream.of(topLevelOptions()), pairs().stream().flatMap(Pair::allOptions))
                .anyMatch(options -> Disclosure.of(options).hidesAnything());
    }
}
