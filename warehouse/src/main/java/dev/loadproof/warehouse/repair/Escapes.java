package dev.loadproof.warehouse.repair;

import java.util.function.IntFunction;

/** Keeps a text on one line, so that no client, editor or terminal changes its line ends or acts on a control character. */
public final class Escapes {

    private Escapes() {}

    /** Doubles backslashes, and writes control characters as {@code \n}, or else as the function has it. */
    public static String of(String text, IntFunction<String> other) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            switch (next) {
                case '\\' -> escaped.append("\\\\");
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (next < ' ' || next == 0x7f) {
                        escaped.append(other.apply(next));
                    } else {
                        escaped.append(next);
                    }
                }
            }
        }
        return escaped.toString();
    }
}
