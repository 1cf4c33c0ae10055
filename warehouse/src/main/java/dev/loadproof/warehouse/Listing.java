package dev.loadproof.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.reference.Wildcard;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas and tables of one database, against which a user's names are resolved. */
public final class Listing {
    /** Where the load service keeps its ledger. */
    public static final String OWN_SCHEMA = "_loadproof";

    /**
     * A table as the catalog spells it.
     *
     * @param estimatedRows 0 when unknown
     * @param partitionOf the tables whose rows include its own: its parent, and so on up to the root
     * @param isSynonym whether it is only another name for something, which patterns pass over
     */
    public record Entry(TableReference table, long estimatedRows, List<TableReference> partitionOf, boolean isSynonym) {
        public Entry(TableReference table, long estimatedRows) {
            this(table, estimatedRows, List.of(), false);
        }
    }

    private final String connection;
    private final @Nullable String database;
    private final String defaultSchema;
    private final Names<String> schemas;
    private final Map<String, List<Entry>> bySchema;
    private final Map<String, Names<Entry>> indexes = new ConcurrentHashMap<>();

    /** The database is null when it is the connection's own. */
    public Listing(
            String connection,
            @Nullable String database,
            String defaultSchema,
            Collection<String> schemas,
            List<Entry> tables) {
        this.connection = connection;
        this.database = database;
        this.defaultSchema = defaultSchema;
        this.schemas = Names.of(schemas);
        this.bySchema = tables.stream().collect(Collectors.groupingBy(entry -> requireNonNull(entry.table.schema())));
    }

    /** The reference with all but the table's own name spelled as the catalog does, whether or not the table exists. */
    public TableReference locate(TableReference reference) {
        return new TableReference(connection, database, schemaOf(reference), reference.table(), reference.isPattern());
    }

    public Optional<Entry> find(TableReference reference) {
        return namesIn(schemaOf(reference)).find(reference.table());
    }

    public Entry require(TableReference reference) {
        String schema = schemaOf(reference);
        return find(reference)
                .orElseThrow(() -> LoadproofException.notFound(reference + " does not exist"
                        + (schemas.find(schema).isPresent()
                                ? "." + namesIn(schema).suggestionFor(reference.table())
                                : ": there is no schema \"" + schema + "\"." + schemas.suggestionFor(schema))
                        + " Check the name, or load the table first."));
    }

    public List<Entry> matching(TableReference pattern) {
        String schema = schemaOf(pattern);
        Wildcard wildcard = new Wildcard(pattern.table());
        return schema.equalsIgnoreCase(OWN_SCHEMA)
                ? List.of()
                : tablesIn(schema).stream()
                        .filter(entry -> !entry.isSynonym && wildcard.matches(entry.table.table()))
                        .toList();
    }

    public List<Entry> requireMatching(TableReference pattern) {
        List<Entry> tables = matching(pattern);
        if (tables.isEmpty()) {
            throw LoadproofException.notFound(pattern + " matches no table. Check the schema and the pattern.");
        }
        return tables;
    }

    /** How many tables the user has here. */
    public long size() {
        return usersTables().count();
    }

    /** One of the user's tables. */
    public Optional<TableReference> any() {
        return usersTables().map(Entry::table).findFirst();
    }

    private Stream<Entry> usersTables() {
        return bySchema.keySet().stream()
                .filter(schema -> !schema.equalsIgnoreCase(OWN_SCHEMA))
                .flatMap(schema -> tablesIn(schema).stream());
    }

    private String schemaOf(TableReference reference) {
        String schema = requireNonNullElse(reference.schema(), defaultSchema);
        return schemas.find(schema).orElse(schema);
    }

    private List<Entry> tablesIn(String schema) {
        return bySchema.getOrDefault(schema, List.of());
    }

    private Names<Entry> namesIn(String schema) {
        return indexes.computeIfAbsent(schema, name -> new Names<>(tablesIn(name), entry -> entry.table.table()));
    }

    /** The names of the tables in {@link #OWN_SCHEMA}. */
    public List<String> ownTables() {
        return tablesIn(schemas.find(OWN_SCHEMA).orElse(OWN_SCHEMA)).stream()
                .map(entry -> entry.table.table())
                .toList();
    }

    public boolean hasSchemaOf(TableReference reference) {
        return schemas.find(schemaOf(reference)).isPresent();
    }
}
