package dev.loadproof.platform.http;

import dev.loadproof.config.LoadproofException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Answers every failure with an RFC 9457 problem document. */
@RestControllerAdvice
public class Problems extends ResponseEntityExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    /** For a status that no category of {@link LoadproofException} has. */
    public static ErrorResponseException refusal(HttpStatus status, String detail) {
        return new ErrorResponseException(status, ProblemDetail.forStatusAndDetail(status, detail), null);
    }

    @ExceptionHandler
    ProblemDetail refuse(LoadproofException failure) {
        return ProblemDetail.forStatusAndDetail(
                switch (failure.category()) {
                    case INVALID -> HttpStatus.BAD_REQUEST;
                    case FORBIDDEN -> HttpStatus.FORBIDDEN;
                    case NOT_FOUND -> HttpStatus.NOT_FOUND;
                    case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
                },
                failure.message());
    }

    @ExceptionHandler
    ProblemDetail fail(RuntimeException failure) {
        // A run's results are read from the store while they are written out, and Jackson wraps what that throws.
        LoadproofException ours = ExceptionUtils.throwableOfType(failure, LoadproofException.class);
        if (ours != null) {
            return refuse(ours);
        }
        LOG.error("{}", LoadproofException.from(failure).message());
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.INTERNAL_SERVER_ERROR, "The request failed unexpectedly. The service's log says where.");
    }
}
