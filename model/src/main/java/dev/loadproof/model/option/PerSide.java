package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL that is given once for both sides, or as a mapping with one for each. */
public record PerSide(@Nullable String source, @Nullable String target) {
    public static final PerSide NEITHER = new PerSide(null, null);

    public static PerSide read(Setting setting) {
        if (setting.plain() instanceof Map) {
            setting.allowOnly("source", "target");
            return new PerSide(sqlIn(setting.section("source")), sqlIn(setting.section("target")));
        }
        return new PerSide(sqlIn(setting), sqlIn(setting));
    }

    /** A list stands for its items with commas between them. */
    private static @Nullable String sqlIn(Setting setting) {
        String sql =
                String.join(", ", setting.texts()).replaceFirst("[;\\s]+$", "").strip();
        return sql.isEmpty() ? null : sql;
    }

    /** Reads the keys source, target and sql, the last of which stands for either of the others. */
    static PerSide inMembersOf(Setting rule) {
        String both = sqlIn(rule.section("sql"));
        PerSide sides = new PerSide(
                rule.find("source").map(PerSide::sqlIn).orElse(both),
                rule.find("target").map(PerSide::sqlIn).orElse(both));
        if (sides.equals(NEITHER)) {
            throw rule.error("the rule needs \"sql\", or \"source\" and \"target\".");
        }
        return sides;
    }

    public Stream<String> given() {
        return Stream.of(source, target).filter(Objects::nonNull).distinct();
    }
}
