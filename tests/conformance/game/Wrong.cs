// Wrong on purpose: the twin in ../twins.py rounds down, but this rounds toward zero.
using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace Arcade
{
    [Input(Title = "Number", Type = ValueType.Float), Output(Title = "Result", Type = ValueType.Float)]
    public class RoundDown : Task
    {
        RuntimeValueData Result(RuntimeTaskData data)
        {
            float number = data.getValue("Number")?.fValue ?? 0;
            return new RuntimeValueData("", ValueType.Float) { fValue = (float)System.Math.Truncate(number) };
        }
    }
}
