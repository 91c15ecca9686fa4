// The ABI's function tables, built from a component class. plugin.hpp says what a class may define.
#pragma once

#include <foldwise/ext/attributes.h>
#include <foldwise/ext/prepare.h>
#include <foldwise/ext/recipe.h>
#include <foldwise/ext/scorer.h>
#include <foldwise/ext/state.h>

#include <foldwise/sdk/archive.hpp>
#include <foldwise/sdk/chain.hpp>
#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/output.hpp>
#include <foldwise/sdk/search.hpp>
#include <memory>

namespace foldwise::sdk {

// Receives what a model learned.
class Attributes {
 public:
  using Add = void (*)(void*, const char*, const double*, size_t, size_t);
  Attributes(Add add, void* sink) : add_(add), sink_(sink) {}

  void add(const char* name, std::span<const double> values, size_t rows = 1) const {
    add_(sink_, name, values.data(), rows, rows == 0 ? 0 : values.size() / rows);
  }

 private:
  Add add_;
  void* sink_;
};

namespace interfaces {

template <class T>
const T& as(const void* object) {
  return *static_cast<const T*>(object);
}

template <class T>
void release(void* object) {
  delete static_cast<T*>(object);
}

inline Shape shape_of(const fw_shape* shape) {
  return {{shape->columns, shape->cols}, shape->class_count};
}

template <class T>
struct Estimator {
  static fw_status fit(const fw_component* /*component*/, const fw_context* context,
                       const fw_value* params, const fw_dataset* train, void** model) {
    return serve(context, [&](const Context& host) {
      if constexpr (requires { &T::fit; }) {
        *model = new T(T::fit(Params(*params), Dataset(*train), host));
      } else {
        *model = new T(Params(*params), Dataset(*train), host);
      }
    });
  }

  static fw_status predict(const void* model, const fw_context* context, const fw_matrix* x,
                           const fw_predictions* out) {
    return serve(context, [&](const Context& host) {
      as<T>(model).predict(Matrix(*x), Predictions(*out), host);
    });
  }

  static constexpr fw_estimator table{sizeof(fw_estimator), fit, predict};
};

template <class T>
struct Transformer {
  static fw_status fit_transform(const fw_component* /*component*/, const fw_context* context,
                                 const fw_value* params, const fw_dataset* data,
                                 const fw_output* output, void** model) {
    return serve(context, [&](const Context& host) {
      const Dataset train(*data);
      const Output out(*output, train.rows());
      if constexpr (requires { &T::prepare; }) {
        *model = new T(T::fit_transform(Params(*params), train,
                                        T::prepare(Params(*params), train, host), out, host));
      } else if constexpr (requires { &T::fit_transform; }) {
        *model = new T(T::fit_transform(Params(*params), train, out, host));
      } else {
        auto fitted = std::make_unique<T>(T::fit(Params(*params), train, host));
        fitted->transform(train.x, out, host);
        *model = fitted.release();
      }
    });
  }

  static fw_status transform(const void* model, const fw_context* context, const fw_matrix* x,
                             const fw_output* out) {
    return serve(context, [&](const Context& host) {
      as<T>(model).transform(Matrix(*x), Output(*out, x->rows), host);
    });
  }

  static fw_status columns(const void* model, const fw_context* context, const fw_shape* shape,
                           void (*add)(void*, fw_string, fw_kind), void* sink) {
    return serve(context, [&](const Context&) {
      const Shape input = shape_of(shape);
      const Columns out(add, sink);
      if constexpr (requires { &T::columns; }) {
        as<T>(model).columns(input, out);
      } else {
        for (size_t j = 0; j < input.cols(); ++j) out.add(input.name(j));
      }
    });
  }

  static constexpr fw_transformer table{sizeof(fw_transformer), fit_transform, transform, columns};
};

template <class T>
struct Preparer {
  static fw_status prepare(const fw_component* /*component*/, const fw_context* context,
                           const fw_value* params, const fw_dataset* train, void** prepared,
                           size_t* bytes) {
    return serve(context, [&](const Context& host) {
      auto* made = new typename T::Prepared(T::prepare(Params(*params), Dataset(*train), host));
      *prepared = made;
      *bytes = made->bytes();
    });
  }

  static fw_status fit_transform(const fw_component* /*component*/, const fw_context* context,
                                 const fw_value* params, const fw_dataset* train,
                                 const void* prepared, const fw_output* out, void** model) {
    return serve(context, [&](const Context& host) {
      *model = new T(T::fit_transform(Params(*params), Dataset(*train),
                                      as<typename T::Prepared>(prepared),
                                      Output(*out, train->x->rows), host));
    });
  }

  static constexpr fw_preparer table{sizeof(fw_preparer), prepare, release<typename T::Prepared>,
                                     fit_transform};
};

template <class T>
struct State {
  static constexpr uint32_t version() {
    if constexpr (requires { T::state_version; }) return T::state_version;
    return 1;
  }

  static fw_status save(const void* model, const fw_context* context,
                        void (*write)(void*, const void*, size_t), void* sink) {
    return serve(context, [&](const Context&) {
      Writer writer(write, sink, version());
      writer(as<T>(model));
      write(sink, writer.bytes().data(), writer.bytes().size());
    });
  }

  static fw_status load(const fw_component* /*component*/, const fw_context* context,
                        const fw_shape* shape, uint32_t stored_version, const void* bytes,
                        size_t length, void** model) {
    return serve(context, [&](const Context&) {
      auto loaded = std::make_unique<T>();
      Reader reader({static_cast<const char*>(bytes), length}, stored_version);
      reader(*loaded);
      reader.finish();
      if constexpr (requires { &T::restore; }) loaded->restore(shape_of(shape));
      *model = loaded.release();
    });
  }

  static constexpr fw_state table{sizeof(fw_state), version(), save, load, release<T>};
};

template <class T>
struct Chain {
  static constexpr bool kPrepares = requires { &T::prepare; };

  static fw_status prepare(const fw_component* /*component*/, const fw_context* context,
                           const fw_value* params, const fw_fold* fold, void** prepared,
                           size_t* bytes) {
    return serve(context, [&](const Context& host) {
      auto* made = new typename T::Prepared(T::prepare(Params(*params), Fold(*fold), host));
      *prepared = made;
      *bytes = made->bytes();
    });
  }

  static fw_status fit(const fw_component* /*component*/, const fw_context* context,
                       const fw_fold* fold, const void* prepared, const fw_members* members) {
    return serve(context, [&](const Context& host) {
      if constexpr (kPrepares) {
        T::fit_chain(Members(*members), Fold(*fold), as<typename T::Prepared>(prepared), host);
      } else {
        T::fit_chain(Members(*members), Fold(*fold), host);
      }
    });
  }

  static size_t footprint(const fw_component* /*component*/, const fw_value* params,
                          const fw_fold* fold) {
    size_t bytes = 0;
    guard([&] { bytes = T::footprint(Params(*params), Dataset(*fold->train)); },
          [](fw_status, const char*) {});
    return bytes;
  }

  static constexpr fw_chain table = [] {
    fw_chain chain{sizeof(fw_chain), nullptr, nullptr, fit, nullptr};
    if constexpr (kPrepares) {
      chain.prepare = prepare;
      chain.release = release<typename T::Prepared>;
    }
    if constexpr (requires { &T::footprint; }) chain.footprint = footprint;
    return chain;
  }();
};

template <class T>
struct Learned {
  static fw_status list(const void* model, const fw_context* context, Attributes::Add add,
                        void* sink) {
    return serve(context, [&](const Context&) { as<T>(model).attributes(Attributes(add, sink)); });
  }

  static constexpr fw_attributes table{sizeof(fw_attributes), list};
};

template <class T>
struct Scorer {
  static fw_status score(const fw_component* /*component*/, const fw_context* context,
                         const double* truth, const fw_predictions* predictions,
                         const double* weights, size_t positive_class, double* result) {
    return serve(context, [&](const Context&) {
      const size_t rows = predictions->rows;
      *result = T::score(std::span(truth, rows), *predictions,
                         std::span(weights, weights != nullptr ? rows : 0), positive_class);
    });
  }

  static constexpr fw_scorer table{sizeof(fw_scorer), score};
};

template <class T>
struct Recipe {
  static fw_status plan(const fw_component* /*component*/, const fw_context* context,
                        fw_string request, void (*write)(void*, fw_string), void* sink) {
    return serve(context, [&](const Context&) { write(sink, lend(T::plan(view(request)))); });
  }

  static constexpr fw_recipe table{sizeof(fw_recipe), plan};
};

template <class T>
struct Strategy {
  static fw_status create(const fw_component* /*component*/, const fw_context* context,
                          const fw_value* params, const fw_search_info* info, void** strategy) {
    return serve(context,
                 [&](const Context& host) { *strategy = new T(Params(*params), *info, host); });
  }

  static fw_status ask(void* strategy, const fw_context* context, const fw_batch* raw) {
    return serve(context, [&](const Context& host) {
      Batch batch(*raw);
      static_cast<T*>(strategy)->ask(batch, host);
    });
  }

  static fw_status tell(void* strategy, const fw_context* context, const fw_observation* seen) {
    return serve(context, [&](const Context&) {
      if constexpr (requires { &T::tell; }) static_cast<T*>(strategy)->tell(*seen);
    });
  }

  static constexpr fw_strategy table{sizeof(fw_strategy), create, ask, tell, release<T>};
};

}  // namespace interfaces
}  // namespace foldwise::sdk
