package library

import "github.com/fencepost-go/fencepost/internal/reason"

// The import paths of the web frameworks.
const (
	Gin  = "github.com/gin-gonic/gin"
	Echo = "github.com/labstack/echo/v4"
	Chi  = "github.com/go-chi/chi/v5"
	GRPC = "google.golang.org/grpc"
	// Protobuf is the library of its messages.
	Protobuf = "google.golang.org/protobuf"
)

// Their entries in the table. Each has the last word, since its source would show that some route may serve a file.
var (
	gin = &entry{
		class: effectful, effect: reason.Network,
		harmless: `New Default Recovery* CustomRecovery* Logger* ErrorLogger* BasicAuth* WrapF WrapH Bind Mode IsDebugging CreateTestContext*
			Context.A* Context.Bind* Context.C* Context.D* Context.Err* Context.FullPath Context.Get* Context.Handler* Context.Header
			Context.IndentedJSON Context.IsAborted Context.JSON* Context.Must* Context.Next Context.P* Context.Query* Context.Re*
			Context.SecureJSON Context.Set* Context.Should* Context.Status Context.String Context.Value Context.XML Context.YAML
			Engine.ServeHTTP Engine.Handler Engine.Use Engine.No* Engine.Routes Engine.SetTrustedProxies Engine.With
			RouterGroup.Any RouterGroup.BasePath RouterGroup.DELETE RouterGroup.G* RouterGroup.H* RouterGroup.Match RouterGroup.OPTIONS
			RouterGroup.P* RouterGroup.Use Error.* errorMsgs.* H.* Params.* HandlersChain.*`,
		effects: []rule{{"Context.File* Context.HTML Context.FormFile Context.MultipartForm Context.SaveUploadedFile RouterGroup.Static* Engine.LoadHTML*", reason.Files}, {"SetMode", reason.SharedState}},
		traits:  traits{Mended: "*", Unwatched: "*", Replies: "Context", HandsOn: "Context.Next", Narrowed: "Context Engine RouterGroup"},
		lookups: []lookups{
			{"Context.Query Context.DefaultQuery", Lookup{Key: Query}},
			{"Context.GetQuery Context.QueryArray Context.GetQueryArray", Lookup{Key: Query, All: true}},
			{"Context.PostForm Context.DefaultPostForm", Lookup{Key: Form}},
			{"Context.GetPostForm Context.PostFormArray Context.GetPostFormArray", Lookup{Key: Form, All: true}},
			{"Context.Param Params.ByName Params.Get", Lookup{Key: PathValue}},
			{"Context.GetHeader", Lookup{Key: Header}},
			{"Context.ContentType", Lookup{Key: Header, Implied: "Content-Type"}},
			{"Context.ClientIP Context.RemoteIP", Lookup{Key: Part, Implied: "RemoteAddr"}},
			{"Context.Cookie", Lookup{Key: Cookie}},
			{"Context.Header", Lookup{Key: SentHeader}},
			{"Context.Redirect", Lookup{Key: SentHeader, Implied: "Location"}},
			{"Context.Next Context.Abort", Lookup{Key: Part, Implied: "IsAborted"}},
			{"Context.BindJSON Context.ShouldBindJSON Context.ShouldBindBodyWithJSON", Lookup{Key: Document}},
			{"Context.BindQuery Context.ShouldBindQuery Context.BindUri Context.ShouldBindUri Context.BindHeader Context.ShouldBindHeader", Lookup{Key: Tagged}},
			{"Context.Bind Context.ShouldBind Context.MustBindWith Context.ShouldBindWith Context.ShouldBindBodyWith", Lookup{Key: Bound}},
			{"Context.Get Context.MustGet Context.GetBool Context.GetDuration Context.GetFloat* Context.GetInt* Context.GetString* Context.GetTime Context.GetUint*", Lookup{Key: Carried}},
			{"Context.Set", Lookup{Key: SentCarried}},
		},
	}
	echo = &entry{
		class: effectful, effect: reason.Network,
		harmless: `New NewHTTPError HTTPError.* BindingError.* Err* Wrap* Response.* NotFoundHandler MethodNotAllowedHandler
			Echo.Add Echo.Any Echo.DELETE Echo.G* Echo.HEAD Echo.Match Echo.NewContext Echo.OPTIONS Echo.P* Echo.R* Echo.ServeHTTP Echo.Use
			Group.Add Group.Any Group.DELETE Group.G* Group.HEAD Group.Match Group.OPTIONS Group.P* Group.Use`,
		traits: traits{Mended: "*", Unwatched: "*", Replies: "Context", Narrowed: "Echo Group"},
		lookups: []lookups{
			{"Context.QueryParam Context.FormValue", Lookup{Key: Query}},
			{"Context.Param", Lookup{Key: PathValue}},
			{"Context.RealIP", Lookup{Key: Part, Implied: "RemoteAddr"}},
			{"Context.Cookie", Lookup{Key: Cookie}},
			{"Context.Redirect", Lookup{Key: SentHeader, Implied: "Location"}},
			{"Context.Bind", Lookup{Key: Bound}},
			{"Context.Get", Lookup{Key: Carried}},
			{"Context.Set", Lookup{Key: SentCarried}},
		},
	}
	grpcStatus = &entry{
		class:   computing,
		lookups: []lookups{{"Error Errorf New Newf", Lookup{Key: Classifier, Implied: GRPC + "/status.Code"}}},
	}
	// The text of a message has spaces that differ from one build to the next.
	protobufRuntime = &entry{
		class:   computing,
		effects: []rule{{"Export.MessageStringOf", reason.Random}},
		traits:  traits{Unwatched: "*", HeadsMessage: "MessageState"},
	}
	chi = &entry{
		class:   computing,
		effects: []rule{{"RegisterMethod", reason.SharedState}},
		traits:  traits{Unwatched: "*"},
		lookups: []lookups{{"URLParam URLParamFromCtx", Lookup{Key: RouteValue, Arg: 1}}, {"Context.URLParam", Lookup{Key: RouteValue}}},
	}
)
