package dev.loadproof.fingerprint.plan;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.option.OptionTrait;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.option.UserSql;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.TableReference;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Keeps what the configuration hides of a table out of every comparison of it, whatever a request asks for. */
final class Privacy {

    private final Config config;
    private final boolean applies;
    private final Function<Pair, List<String>> strayEntries;

    Privacy(Config config, Function<Pair, List<String>> strayEntries) {
        this.strayEntries = strayEntries;
        this.config = config;
        this.applies = config.hasPrivacy();
    }

    /** An entry under tables that names no table may be meant for this one, so what it hides is hidden here too. */
    TableOptions of(TableReference table) {
        TableOptions privacy = config.privacyOf(table);
        for (Pair pair : config.pairs()) {
            if (applies
                    && pair.mayCover(table)
                    && pair.tablesWithOptions().stream()
                            .anyMatch(
                                    entry -> Disclosure.of(entryOf(pair, entry)).hidesAnything())) {
                for (String entry : strayEntries.apply(pair)) {
                    privacy = privacy.then(TableOptions.of(Map.of(
                            "mask",
                            Disclosure.of(entryOf(pair, entry)).masks(),
                            "max-differences",
                            entryOf(pair, entry).get(TableOption.MAX_DIFFERENCES) == 0
                                    ? 0
                                    : privacy.get(TableOption.MAX_DIFFERENCES))));
                }
            }
        }
        return privacy;
    }

    private static TableOptions entryOf(Pair pair, String entry) {
        return pair.tables().find(entry).orElseThrow().getValue();
    }

    TableOptions enforcedOn(TableOptions options, Pair pair, List<TableReference> tables) {
        if (!applies) {
            return options;
        }
        List<TableOptions> hidden = tables.stream()
                .map(this::of)
                .filter(privacy -> Disclosure.of(privacy).hidesAnything())
                .toList();
        List<String> masks = hidden.stream()
                .flatMap(privacy -> privacy.get(TableOption.MASK).stream())
                .distinct()
                .filter(mask -> !options.get(TableOption.MASK).contains(mask))
                .toList();
        // SQL in a request could show a masked column under another name, and a whole query could read any table.
        boolean mayDisguise =
                !pair.requested().setWith(OptionTrait.CAN_DISGUISE).isEmpty()
                        && (!hidden.isEmpty() || pair.requested().sql().stream().anyMatch(UserSql::isQuery));
        TableOptions masked = masks.isEmpty() ? options : options.then(TableOptions.of(Map.of("mask", masks)));
        return mayDisguise || hidden.stream().anyMatch(privacy -> privacy.get(TableOption.MAX_DIFFERENCES) == 0)
                ? masked.then(TableOptions.of(Map.of("max-differences", 0)))
                : masked;
    }
}
