package web

import (
	"strconv"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// names gives the common codes the ends of their constants' names.
var names = map[int]string{
	200: "OK", 201: "Created", 202: "Accepted", 204: "NoContent", 206: "PartialContent",
	301: "MovedPermanently", 302: "Found", 303: "SeeOther", 304: "NotModified", 307: "TemporaryRedirect", 308: "PermanentRedirect",
	400: "BadRequest", 401: "Unauthorized", 402: "PaymentRequired", 403: "Forbidden", 404: "NotFound", 405: "MethodNotAllowed",
	406: "NotAcceptable", 408: "RequestTimeout", 409: "Conflict", 410: "Gone", 412: "PreconditionFailed", 413: "RequestEntityTooLarge",
	415: "UnsupportedMediaType", 422: "UnprocessableEntity", 429: "TooManyRequests",
	500: "InternalServerError", 501: "NotImplemented", 502: "BadGateway", 503: "ServiceUnavailable", 504: "GatewayTimeout",
}

// status writes a code as a person would.
func status(scope *literal.Scope, code int) string {
	text, isNamed := names[code]
	if !isNamed {
		return strconv.Itoa(code)
	}
	return scope.Import("net/http", "http") + ".Status" + text
}

func isSuccess(code int) bool  { return code/100 == 2 }
func isRedirect(code int) bool { return code/100 == 3 }
