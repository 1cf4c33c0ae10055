package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The public Java types of a release keep their packages and their members' signatures. */
class ReleaseTypesIT {
    /** Whatever these hand out is public too. Parameter types are not followed: they lead to the internals. */
    private static final List<String> ENTRY_POINTS = List.of(
            "cli.Loadproof",
            "load.table.TableOperation",
            "config.LoadproofException",
            "schemas.Verdict",
            "schemas.events.TableLoaded",
            "schemas.events.TableMatched",
            "schemas.events.TableMismatched",
            "schemas.events.MismatchExplained",
            "schemas.events.ValidationFailed",
            "schemas.wire.EventSerializer",
            "schemas.wire.EventDeserializer",
            "schemas.wire.RegistryException");

    @ParameterizedTest
    @EnumSource
    void everyPublicMemberRemains(Release release) throws Exception {
        try (URLClassLoader released = loaderOf(release.jar());
                URLClassLoader current = loaderOf(Release.currentJar())) {
            Set<Class<?>> types = new HashSet<>();
            for (String name : ENTRY_POINTS) {
                collect(released.loadClass("dev.loadproof." + name), types);
            }
            assertThat(types).extracting(Class::getSimpleName).contains("Run", "Difference", "LoadState", "RowCounts");

            Set<String> gone = new TreeSet<>();
            for (Class<?> type : types) {
                try {
                    List<String> members = membersOf(type);
                    members.removeAll(membersOf(current.loadClass(type.getName())));
                    members.forEach(member -> gone.add(type.getName() + ": " + member));
                } catch (ClassNotFoundException e) {
                    gone.add(type.getName());
                }
            }
            assertThat(gone).as("types and members that are gone").isEmpty();
        }
    }

    private static URLClassLoader loaderOf(Path jar) throws Exception {
        return new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    }

    private static void collect(Type type, Set<Class<?>> found) {
        if (type instanceof ParameterizedType generic) {
            collect(generic.getRawType(), found);
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> collect(argument, found));
        } else if (type instanceof WildcardType wildcard) {
            collect(wildcard.getUpperBounds()[0], found);
        } else if (type instanceof Class<?> plain && plain.isArray()) {
            collect(plain.getComponentType(), found);
        } else if (type instanceof Class<?> plain && isOurs(plain) && found.add(plain)) {
            Stream.of(plain.getMethods()).forEach(method -> collect(method.getGenericReturnType(), found));
            Stream.of(plain.getFields()).forEach(field -> collect(field.getGenericType(), found));
        }
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("dev.loadproof.");
    }

    /** Without the declaring class, since a member may move up to a supertype. */
    private static List<String> membersOf(Class<?> type) {
        List<String> members = new ArrayList<>();
        members.add(Modifier.isPublic(type.getModifiers()) ? "public" : "not public");
        members.add("extends " + type.getGenericSuperclass());
        Stream.of(type.getGenericInterfaces()).forEach(parent -> members.add("implements " + parent));
        for (Constructor<?> constructor : type.getConstructors()) {
            members.add(constructor.toGenericString());
        }
        for (Method method : type.getMethods()) {
            if (isOurs(method.getDeclaringClass()) && !method.isSynthetic()) {
                members.add((Modifier.isStatic(method.getModifiers()) ? "static " : "")
                        + method.getGenericReturnType().getTypeName() + " " + method.getName()
                        + List.of(method.getGenericParameterTypes()) + " throws "
                        + List.of(method.getGenericExceptionTypes()));
            }
        }
        for (Field field : type.getFields()) {
            members.add(field.getGenericType().getTypeName() + " " + field.getName());
        }
        return members;
    }
}
