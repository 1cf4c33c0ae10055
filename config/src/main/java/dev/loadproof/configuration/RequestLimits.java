package dev.loadproof.configuration;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.OptionTrait;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.UserSql;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import java.util.ArrayList;
import java.util.List;

/** What a request may ask for. A service limits its callers; a direct command has nothing to protect from its own user. */
public record RequestLimits(FileRoots roots, boolean guardsSql) {
    public static final RequestLimits NONE = new RequestLimits(FileRoots.ANYWHERE, false);

    public static RequestLimits of(Config config) {
        return new RequestLimits(config.fileRoots(), true);
    }

    public void check(Pair pair) {
        if (pair.name() == null) {
            for (Reference side : List.of(pair.source(), pair.target())) {
                if (side instanceof FileReference files) {
                    check(files);
                }
            }
        }
        if (guardsSql) {
            tablesReadBy(pair);
            pair.requested().setWith(OptionTrait.NOT_FROM_CALLERS).stream()
                    .map(TableOption::key)
                    .forEach(key -> {
                        throw LoadproofException.forbidden(
                                "A request cannot choose a " + key + ". Set " + key + " on a pair in loadproof.yml.");
                    });
        }
    }

    public void check(FileReference files) {
        files.paths().forEach(roots::check);
    }

    /** Files that the configuration itself names are trusted wherever they lie. */
    public FileRoots rootsFor(Pair pair) {
        return pair.name() == null ? roots : FileRoots.ANYWHERE;
    }

    /** Checks the SQL of a request, and returns the tables that it names. */
    public static List<List<String>> tablesReadBy(Pair pair) {
        List<List<String>> tables = new ArrayList<>();
        for (UserSql sql : pair.requested().sql()) {
            if (sql.isQuery()) {
                tables.addAll(SqlGuard.checkQuery(sql.option(), sql.on(SqlText.PLACEHOLDER)));
            } else {
                SqlGuard.checkExpression(sql.option(), sql.text());
            }
        }
        return tables;
    }
}
