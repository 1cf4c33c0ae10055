package dev.loadproof.comparison.cause;

import java.util.Locale;

/** Numbers in sentences. */
final class Words {

    private Words() {}

    static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String counted(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }
}
