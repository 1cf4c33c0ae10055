package dev.loadproof.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.HttpSettings;
import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.filter.OncePerRequestFilter;

/** Lets a request through if it has a token, or, where there are none, if it comes from this machine's own user. */
public final class AccessFilter extends OncePerRequestFilter {
    private static final Pattern LOOPBACK_NAME = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[?::1]?");

    /** Plain segments only, so that no other spelling of a guarded path passes for one. */
    private static final Pattern ASSET =
            Pattern.compile("/|(?!/(api|actuator|registry)(/|$))(/[\\w-][\\w.-]*+){1,8}/?");

    private final HttpSettings settings;

    public AccessFilter(HttpSettings settings) {
        this.settings = settings;
    }

    public static void requireSafe(HttpSettings settings) {
        if (settings.tokens().isEmpty()
                && !LOOPBACK_NAME.matcher(settings.host()).matches()) {
            throw LoadproofException.invalid("http.host is " + settings.host()
                    + ", which other machines can reach, but no token is set. Add http.tokens to loadproof.yml.");
        }
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Caller caller = callerOf(request);
        if (isFromAnotherSite(request)) {
            refuse(
                    response,
                    HttpStatus.FORBIDDEN,
                    "Another site's page may not call this server. Address it directly, as localhost or 127.0.0.1.");
        } else if (caller == null && !isOpen(request)) {
            response.setHeader("WWW-Authenticate", "Bearer");
            refuse(
                    response,
                    HttpStatus.UNAUTHORIZED,
                    "This server needs a token. Send it as Authorization: Bearer, or set LOADPROOF_TOKEN.");
        } else {
            request.setAttribute(CallerResolver.ATTRIBUTE, caller);
            chain.doFilter(request, response);
        }
    }

    /** Without tokens, a page could also reach loopback under a name of its own that it has pointed there. */
    private boolean isFromAnotherSite(HttpServletRequest request) {
        String origin = request.getHeader("Origin");
        return settings.tokens().isEmpty()
                && (!LOOPBACK_NAME.matcher(request.getServerName()).matches()
                        || (origin != null && !origin.endsWith("://" + request.getHeader("Host"))));
    }

    /**
     * Health is for probes, and the web report's files hold no data. The embedded registry serves the embedded broker's
     * clients, which are on this machine.
     */
    private static boolean isOpen(HttpServletRequest request) {
        String path = request.getRequestURI();
        return path.equals("/actuator/health")
                || (request.getMethod().matches("GET|HEAD")
                        && ASSET.matcher(path).matches())
                || (path.startsWith("/registry/")
                        && request.getServletPath().startsWith("/registry/")
                        && request.getRemoteAddr().equals(request.getLocalAddr()));
    }

    private @Nullable Caller callerOf(HttpServletRequest request) {
        if (settings.tokens().isEmpty()) {
            return Caller.LOCAL;
        }
        byte[] offered = String.valueOf(request.getHeader("Authorization"))
                .replaceFirst("(?i)^bearer +", "Bearer ")
                .getBytes(UTF_8);
        return settings.tokens().stream()
                .filter(token -> MessageDigest.isEqual(offered, ("Bearer " + token.secret()).getBytes(UTF_8)))
                .findFirst()
                .map(token -> new Caller(token.name(), token.role(), token.tables()))
                .orElse(null);
    }

    private static void refuse(HttpServletResponse response, HttpStatus status, String detail) throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream()
                .write(Json.write(Map.of("title", status.getReasonPhrase(), "status", status.value(), "detail", detail))
                        .getBytes(UTF_8));
    }
}
