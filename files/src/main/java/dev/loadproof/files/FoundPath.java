package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The path of a file that was found in a folder or by a glob. Paths travel in events and ledgers as text, so where it
 * matters the path itself marks the end of the folder that was named: {@code sales/././region=EU/0.parquet}.
 */
final class FoundPath {
    private static final String MARK = "/././";
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern PARTITION = Pattern.compile("(?s)([^=]+)=(.*)");

    private FoundPath() {}

    static Path marked(Path folder, Path file) {
        return Path.of(folder + MARK + below(folder, file));
    }

    static boolean isMarked(Path file) {
        return file.toString().contains(MARK);
    }

    /** Unlike {@link Path#relativize}, this leaves dots alone. */
    static Path below(Path folder, Path file) {
        return file.subpath(folder.getNameCount(), file.getNameCount());
    }

    /** As messages name the file. Parts often have the same name in every partition. */
    static String nameOf(Path file) {
        String path = file.toString();
        return isMarked(file)
                ? path.substring(path.lastIndexOf(MARK) + MARK.length())
                : String.valueOf(file.getFileName());
    }

    static boolean isPartition(Path name) {
        return PARTITION.matcher(name.toString()).matches();
    }

    /** What the name=value folders after the mark say, outermost first. */
    static Map<String, @Nullable String> partitionOf(Path file) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        String[] parts = nameOf(file).split("/", -1);
        for (int i = 0; i < parts.length - 1; i++) {
            Matcher folder = PARTITION.matcher(parts[i]);
            if (folder.matches()) {
                String name = unescaped(folder.group(1));
                if (!seen.add(Names.fold(name))) {
                    throw LoadproofException.invalid(nameOf(file) + " lies in two folders for the column \"" + name
                            + "\". Rename one, or name a folder further down.");
                }
                values.put(name, folder.group(2).equals(NULL) ? null : unescaped(folder.group(2)));
            }
        }
        return values;
    }

    /** Writers escape as URLs do, but leave a plus sign as it is. Text that no writer would have escaped so stays too. */
    static String unescaped(String text) {
        String decoded = URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
        return decoded.contains("\uFFFD") ? text : decoded;
    }
}
