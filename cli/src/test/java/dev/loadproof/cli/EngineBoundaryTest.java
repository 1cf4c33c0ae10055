package dev.loadproof.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import dev.loadproof.model.reference.DatabaseType;
import dev.loadproof.warehouse.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Only an engine's own package knows which engine it is. */
@AnalyzeClasses(packages = "dev.loadproof", importOptions = WithoutTests.class)
class EngineBoundaryTest {
    private static final List<String> ENGINES = DatabaseType.INSTALLED.stream()
            .map(type -> type.getClass().getPackageName())
            .toList();

    /** These write SQL only for a database of their own: the scratch one, the demo's or the report store. */
    private static final Pattern HAS_OWN_DATABASE =
            Pattern.compile("dev\\.loadproof\\.(files|warehouse\\.scratch|cli\\.demo|report)\\b.*");

    /** The defaults that engines override, and the rules that are suggested to a user, which are printed and not run. */
    private static final List<String> EXEMPT = List.of("Dialect", "ValueSql", "HashSql", "TextChange");

    private static final Pattern TEST_OF_ENGINE = Pattern.compile(
            "(startsWith|equals|contains|matches)\\(\"[^\"]*(?i:duckdb|postgres|snowflake)|declared\\(\\)\\s*\\.(startsWith|equals|contains|matches)\\(\"");
    private static final Pattern SQL_THAT_DIFFERS =
            Pattern.compile("\"[^\"\n]*(AS VARCHAR\\)| LIMIT |DISTINCT FROM|NULLS LAST| % )[^\"\n]*\"");

    @ArchTest
    static final ArchRule ENGINES_ARE_IN_THEIR_OWN_PACKAGES = classes()
            .that()
            .implement(Engine.class)
            .and()
            .doNotHaveModifier(JavaModifier.ABSTRACT)
            .should()
            .resideInAnyPackage(ENGINES.toArray(String[]::new));

    @ArchTest
    static final ArchRule ONLY_ENGINES_KNOW_A_DRIVER = noClasses()
            .that()
            .resideOutsideOfPackages(ENGINES.toArray(String[]::new))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("org.duckdb..", "org.postgresql..", "net.snowflake..")
            .orShould()
            .callMethod(DatabaseMetaData.class, "getDatabaseProductName");

    @ArchTest
    static void nothingImportsAnEngine(JavaClasses classes) {
        assertThat(ENGINES).hasSizeGreaterThanOrEqualTo(4).doesNotHaveDuplicates();
        ENGINES.forEach(engine -> noClasses()
                .that()
                .resideOutsideOfPackage(engine)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(engine)
                .check(classes));
    }

    /** ArchUnit does not see the text of strings, so this reads the sources.  */
    @ArchTest
    static void nothingElseTestsForAnEngineOrWritesItsSql(JavaClasses unused) throws IOException {
        List<Path> sources;
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("loadproof.root")))) {
            sources = files.filter(file -> file.toString().matches(".*/src/main/java/.*[.]java"))
                    .toList();
        }
        assertThat(sources).isNotEmpty();
        List<String> found = new ArrayList<>();
        for (Path source : sources) {
            String name = source.toString()
                    .replaceAll(".*/src/main/java/|[.]java$", "")
                    .replace('/', '.');
            if (ENGINES.contains(name.substring(0, name.lastIndexOf('.')))
                    || HAS_OWN_DATABASE.matcher(name).matches()
                    || EXEMPT.contains(name.substring(name.lastIndexOf('.') + 1))) {
                continue;
            }
            String code = Files.readString(source);
            Stream.of(TEST_OF_ENGINE, SQL_THAT_DIFFERS)
                    .flatMap(pattern -> pattern.matcher(code).results())
                    .forEach(match -> found.add(name + ": " + match.group()));
        }
        assertThat(found).isEmpty();
    }
}
