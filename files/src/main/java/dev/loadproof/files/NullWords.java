package dev.loadproof.files;

import java.util.List;

/** The words that stand for NULL among numbers, dates or booleans. Among text they are text. */
final class NullWords {
    static final List<String> WORDS = List.of("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "Null", "None", "\\N");

    private NullWords() {}

    static boolean is(String field) {
        return WORDS.contains(field.strip());
    }
}
