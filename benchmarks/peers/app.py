"""The plain Streamlit apps that the browser and classroom benchmarks compare with (``?peer=``)."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

import cmeans

CONFIG = {"plotGlPixelRatio": 1}  # as the player has it on this screen; the default is slower


@st.cache_resource
def recorded(link: str, k: int, seed: int) -> tuple[np.ndarray, cmeans.History]:
    X = cmeans.example(link)
    return X.astype(np.float32), cmeans.fit(X, k, seed=seed)


def changing(history: cmeans.History, index: int) -> list[go.Scattergl | go.Scatter]:
    """What a step changes: the colors (one byte each), the centers and the curve."""
    step = history[index]
    colors = {"color": step.labels.astype(np.int8), "cmin": -1, "cmax": history.k, "size": 5}
    x, y = step.centers.T
    return [
        go.Scattergl(mode="markers", marker=colors),
        go.Scattergl(x=x, y=y, mode="markers", marker={"size": 18, "color": "black"}),
        go.Scatter(y=history.jcs[: index + 1], mode="lines+markers"),
    ]


def figure(X: np.ndarray, history: cmeans.History, index: int) -> go.Figure:
    made = make_subplots(cols=2, column_widths=[2, 1])
    made.add_traces(changing(history, index), rows=1, cols=[1, 1, 2])
    made.data[0].update(x=X[:, 0], y=X[:, 1])
    return made.update_layout(height=540, showlegend=False)


def run_in_link() -> tuple[np.ndarray, cmeans.History]:
    query = st.query_params
    return recorded(query["link"], int(query["k"]), int(query["seed"]))


def frames() -> None:
    X, history = run_in_link()
    made = figure(X, history, 0)
    made.frames = [go.Frame(name=str(i), data=changing(history, i)) for i in range(len(history))]
    st.plotly_chart(made, config=CONFIG)


def rerun() -> None:
    st.session_state["step"] = st.session_state.get("step", 0) + st.button("Next")
    st.plotly_chart(figure(*run_in_link(), st.session_state["step"]), key="plot", config=CONFIG)


def scatter() -> None:
    st.session_state["seed"] = st.session_state.get("seed", 0) + st.button("New start")
    x, y = np.random.default_rng(st.session_state["seed"]).normal(size=(2, 150))
    st.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers")), key="plot")


def widgets() -> None:
    for index in range(15):
        st.slider(f"Slider {index}")


st.set_page_config(layout="wide")
{"frames": frames, "rerun": rerun, "scatter": scatter, "widgets": widgets}[
    st.query_params["peer"]
]()
