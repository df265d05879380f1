"""The names of common components of Unity's own packages, whose scripts a fresh clone does not have."""

PACKAGE_SCRIPTS = {
    "4e29b1a8efbd4b44bb3f3716e73f07ff": "Button",
    "0cd44c1031e13a943bb63640046fad76": "CanvasScaler",
    "3245ec927659c4140ac4f8d17403cc18": "ContentSizeFitter",
    "76c392e42b5098c458856cdf6ecaaaa1": "EventSystem",
    "dc42784cf147c0c48a680349fa168899": "GraphicRaycaster",
    "8a8695521f0d02e499659fee002a26c2": "GridLayoutGroup",
    "30649d3a9faa99c48a7b1166b86bf2a0": "HorizontalLayoutGroup",
    "fe87c0e1cc204ed48ad3b37840f39efc": "Image",
    "306cc8c2b49d7114eaa3623786fc2126": "LayoutElement",
    "31a19414c41e5ae4aae2af33fee712f6": "Mask",
    "8233d90336aea43098adf6dbabd606a2": "ProBuilderMesh",
    "1344c3c82d62a2a41a3576d8abb8e3ea": "RawImage",
    "2a4db7a114972834c8e4117be1d82ba3": "Scrollbar",
    "1aa08ab6e0800fa44ae55d278d1423e3": "ScrollRect",
    "67db9e8f0e2ae9c40bc1e2b64352a6b4": "Slider",
    "4f231c4fb786f3946a6b90b886c48677": "StandaloneInputModule",
    "5f7201a12d95ffc409449d95f23cf332": "Text",
    "9541d86e2fd84c1d9990edf0852d74ab": "TextMeshPro",
    "f4688fdb7df04437aeb418b961361dc5": "TextMeshProUGUI",
    "9085046f02f69544eb97fd06b6048fe2": "Toggle",
    "a79441f348de89743a2939f4d699eac1": "UniversalAdditionalCameraData",
    "474bcb49853aa07438625e644c072ee6": "UniversalAdditionalLightData",
    "59f8146938fff824cb5fd77236b75775": "VerticalLayoutGroup",
    "172515602e62fb746b5d573b38a5fe58": "Volume",
}
"""The class name for each script GUID."""
