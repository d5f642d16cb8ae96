import { createContext, useContext, useEffect, useState } from "react";

/** `call(method, path, body, done)` shows `done` or the error in the snackbar; it gives null on an error. */
export const Api = createContext(null);

/** The rows at `path`, fetched again after every write. */
export function useRows(path) {
  const { call, writes } = useContext(Api);
  const [list, setList] = useState({ rows: [], total: 0 });
  useEffect(() => {
    let current = true;
    call("GET", path).then((answer) => current && answer && setList(answer));
    return () => {
      current = false;
    };
  }, [path, writes]);
  return list;
}

/** A form's values, and the props that bind a text field to one of them. */
export function useForm(initial) {
  const [values, setValues] = useState(initial);
  const set = (name, value) => setValues((old) => ({ ...old, [name]: value }));
  const bind = (name) => ({ name, value: values[name], onChange: (event) => set(name, event.target.value) });
  return { values, set, bind };
}
