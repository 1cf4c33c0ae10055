package dev.loadproof.files;

import dev.loadproof.config.Names;
import dev.loadproof.files.TextColumn.Family;
import dev.loadproof.warehouse.types.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads two sets of text files so that nothing detected in one makes different fields equal. */
final class TextPair {
    private TextPair() {}

    static List<FileRows> rows(TextTable source, TextTable target, Map<String, String> renames) {
        source.refuseBrokenRows();
        target.refuseBrokenRows();
        if (source.columns().isEmpty() != target.columns().isEmpty()) {
            FileRows filled = (source.columns().isEmpty() ? target : source).rowsFacing(List.of(), Map.of());
            return source.columns().isEmpty()
                    ? List.of(source.rowsFacing(filled.columns(), Map.of()), filled)
                    : List.of(filled, target.rowsFacing(filled.columns(), Map.of()));
        }
        Names<TextColumn> inSource = new Names<>(source.columns(), TextColumn::name);
        Names<TextColumn> inTarget = new Names<>(target.columns(), TextColumn::name);
        Map<TextColumn, Reading> readings = new HashMap<>();
        Names.pairUp(source.names(), target.names(), renames)
                .forEach((one, other) -> readings.putAll(agree(
                        inSource.find(one).orElseThrow(), inTarget.find(other).orElseThrow())));
        return Stream.of(source, target)
                .map(table -> table.comparable(table.rowsAs(table.columns().stream()
                        .map(column -> readings.getOrDefault(column, Reading.TEXT))
                        .toList())))
                .toList();
    }

    private static Map<TextColumn, Reading> agree(TextColumn one, TextColumn other) {
        Family first = one.family();
        Family second = other.family();
        if (first == Family.JSON || second == Family.JSON) {
            return Map.of(one, one.asJson(), other, other.asJson());
        }
        if (first != Family.TEXT
                && second != Family.TEXT
                && (first == second || first == Family.BLANK || second == Family.BLANK)) {
            Reading ofOne = one.inferred();
            Reading ofOther = other.inferred();
            Reading left = first == Family.BLANK || isDouble(ofOther) ? one.facing(ofOther.type()) : ofOne;
            Reading right = second == Family.BLANK || isDouble(ofOne) ? other.facing(ofOne.type()) : ofOther;
            if ((first == Family.BLANK || ofOne.type().kind() != Kind.TEXT)
                    && (second == Family.BLANK || ofOther.type().kind() != Kind.TEXT)) {
                return Map.of(one, left, other, right);
            }
        }
        // JSON says which values are strings, and there "1" is not 1.
        boolean typesCount = one.isFromJson()
                && other.isFromJson()
                && !one.isDeclaredText()
                && Stream.of(one, other).anyMatch(column -> column.any(profile -> profile.hasJsonScalars));
        return typesCount ? Map.of(one, one.asJson(), other, other.asJson()) : Map.of();
    }

    private static boolean isDouble(Reading reading) {
        return reading.type().kind() == Kind.FLOAT;
    }
}
