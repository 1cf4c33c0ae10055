package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.TableReference;
import java.util.List;

/** How the files that go into a table are read, by a load and by the proof of another tool's load alike. */
public final class FileReading {
    public static final List<String> KEYS = List.of(TableOption.CSV.key(), TableOption.TIMEZONE.key());

    private FileReading() {}

    /** Those options of a pair of the table and files, or else of the top level. */
    public static TableOptions of(Config config, TableReference table) {
        TableOptions all = config.pairs().stream()
                .filter(pair -> pair.mayCover(table)
                        && (pair.source() instanceof FileReference || pair.target() instanceof FileReference))
                .map(pair -> pair.optionsFor(List.of(table.table())))
                .findFirst()
                .orElse(config.topLevelOptions());
        return all.levels().stream()
                .map(level -> TableOptions.of(
                        Setting.of("The options", "options", level.written()).plainMembers(KEYS)))
                .reduce(TableOptions.NONE, TableOptions::then);
    }
}
