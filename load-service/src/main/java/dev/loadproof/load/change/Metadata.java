package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Setting;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.io.File;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a column can say about where its row came from. */
enum Metadata {
    FILE_NAME("_file_name", "VARCHAR"),
    ROW_NUMBER("_row_number", "BIGINT"),
    LOAD_TIME("_load_timestamp", "TIMESTAMP WITH TIME ZONE");
    private final String defaultName;
    private final String type;

    Metadata(String defaultName, String type) {
        this.defaultName = defaultName;
        this.type = type;
    }
    /** True for all three, a list of some, or a mapping of some to their columns' names. */
    static Map<Metadata, String> in(Setting setting) {
        Map<Metadata, String> names = new EnumMap<>(Metadata.class);
        if (setting.plain() instanceof Map) {
            setting.members()
                    .forEach((kind, name) -> names.put(
                            Setting.of("The request", "metadata", kind).choice(Metadata.class), name.text()));
        } else {
            (setting.plain() instanceof String
                            ? setting.flag() ? Stream.of(values()) : Stream.<Metadata>empty()
                            : setting.items().stream().map(kind -> kind.choice(Metadata.class)))
                    .forEach(kind -> names.put(kind, kind.defaultName));
        }
        return names;
    }

    ColumnType type(Writer writer) {
        return writer.tables().typeFor(NeutralTypes.parse(type));
    }
    /** SQL over a stage. */
    String value(Writer writer, List<String> paths, Instant loadedAt) {
        Dialect sql = writer.session().dialect();
        return switch (this) {
            case FILE_NAME ->
                IntStream.range(0, paths.size())
                        .mapToObj(i -> " WHEN " + i + " THEN " + sql.literal(new File(paths.get(i)).getName()))
                        .collect(joining("", "CASE " + sql.quote(Source.FILE), " END"));
            case ROW_NUMBER -> sql.quote(Source.ROW);
            case LOAD_TIME ->
                "CAST(" + sql.literal(loadedAt.toString()) + " AS "
                        + type(writer).declared() + ")";
        };
    }
}
