package dev.loadproof.cli.dbt;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loadproof.config.Setting;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.TableReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A model, seed, snapshot or test in a manifest. */
public record Node(
        @JsonProperty(required = true) String uniqueId,
        @Nullable String database,
        @Nullable String schema,
        @JsonProperty(required = true) String alias,
        @Nullable String relationName,
        @JsonProperty(required = true) Settings config,
        @Nullable List<String> primaryKey,
        @Nullable String attachedNode,
        @Nullable Test testMetadata) {

    /** @param uniqueKey a name, a list of names, or SQL */
    record Settings(
            @Nullable String materialized,
            @Nullable JsonNode uniqueKey,
            @Nullable Map<String, @Nullable Object> meta) {}

    record Test(String name, JsonNode kwargs) {}

    /** As ref() has it, with the version if there is one. */
    public String name() {
        return uniqueId.replaceFirst("^[^.]*\\.[^.]*\\.", "");
    }

    static boolean isBuilt(String uniqueId) {
        return uniqueId.matches("(?s)(model|seed|snapshot)\\..*");
    }

    boolean hasTable() {
        return isBuilt(uniqueId) && !"ephemeral".equals(config.materialized);
    }

    public TableReference tableOn(String connection) {
        return new TableReference(connection, database, schema, alias, false);
    }

    /** What stands under meta.loadproof. */
    public TableOptions options() {
        Object written = config.meta == null ? null : config.meta.get("loadproof");
        return TableOptions.read(Setting.of("The meta of " + uniqueId, "loadproof", written))
                .asOwn();
    }
}
